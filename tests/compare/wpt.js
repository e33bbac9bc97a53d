// Runs web-platform-tests' URL data in cordon: `parsing` is urltestdata.json, and `setters` is setters_tests.json.
/* global parsing, setters */
const LEAST_PASSING = 0.98;
const MEMBERS = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");

const matches = (url, expected) => MEMBERS.every((name) => !(name in expected) || String(url[name]) === expected[name]);

function parses(test) {
  const url = URL.parse(test.input, test.base ?? undefined);
  return url ? !test.failure && matches(url, test) : test.failure;
}

function sets({ member, href, new_value, expected }) {
  return matches(Object.assign(new URL(href), { [member]: new_value }), expected);
}

function check(name, entries, passes) {
  const tests = entries.filter((entry) => typeof entry === "object");
  const failed = tests.filter((test) => !passes(test));
  for (const test of failed) console.log("fails:", test);
  console.log(`${name}: ${tests.length - failed.length} of ${tests.length}`);
  return 1 - failed.length / tests.length >= LEAST_PASSING;
}

const setterTests = MEMBERS.flatMap((member) => (setters[member] ?? []).map((test) => ({ member, ...test })));
if ([check("urltestdata.json", parsing, parses), check("setters_tests.json", setterTests, sets)].includes(false))
  throw new Error("too few pass");
