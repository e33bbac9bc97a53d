const text = `
defaults: &defaults
  retries: 0x10
  ratio: .5e1
  hosts: [a, "b c", 'it''s']
jobs:
  - base: *defaults
    script: |
      echo "one"
        indented
    summary: >-
      folded
      text 東京
  - { name: null, on: true }
---
- second
`;

module.exports = (yaml, { orders }) => {
  const dumped = yaml.dump(orders, { lineWidth: 60 });
  let problem;
  try {
    yaml.load("a: [1, 2\nb: 3");
  } catch (error) {
    problem = error.message;
  }
  return { documents: yaml.loadAll(text), dumped, again: yaml.load(dumped), problem };
};
