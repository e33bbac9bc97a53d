import { CODE_POINTS, trie, unicode, writeTables } from "./table.js";

export async function writeIdentifier() {
  const roles = new Uint8Array(CODE_POINTS);
  for (const codePoint of await unicode("Binary_Property/ID_Continue/code-points")) roles[codePoint] = 1;
  for (const codePoint of await unicode("Binary_Property/ID_Start/code-points")) roles[codePoint] = 2;
  writeTables("identifier", "enum { ROLE_NONE, ROLE_CONTINUE, ROLE_START };\n", trie("identifier_role", roles));
}
