import { isUtf8 } from "node:buffer";
import { invalid } from "./errors.js";

/** Refuses another encoding, which would be quietly misread. `what` names the bytes in that error. */
export function decodeUtf8(bytes: Uint8Array, what: string): string {
  if (!isUtf8(bytes)) throw invalid(`${what} is not UTF-8`);
  return new TextDecoder().decode(bytes);
}
