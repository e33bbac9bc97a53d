async () => {
  const { marked } = require("library");
  const section = (ticket) =>
    `## ${ticket.title}\n\n*${ticket.state}*, see [#${ticket.number}](/tickets/${ticket.number}). ${ticket.body}\n\n` +
    ticket.labels.map((label) => `- **${label.name}** \`${label.color}\`\n`).join("");
  const html = marked.parse(input.tickets.map(section).join("\n"));
  return { length: html.length, end: html.slice(-200) };
}
