// Date, in runs whose zones have gaps, odd offsets and southern summers.
import { code, raw } from "../random.mjs";
import { instant, ZONES } from "../values.mjs";

const RUN_ZONES = `UTC America/New_York America/Los_Angeles America/Sao_Paulo America/St_Johns Europe/London Europe/Dublin Europe/Oslo
  Africa/Cairo Asia/Kolkata Asia/Kathmandu Asia/Tehran Asia/Tokyo Australia/Sydney Australia/Lord_Howe Pacific/Apia`.split(/\s+/);

const DATE_FORMS = ["Y-M-D", "Y-m-d", "Y/M/D", "m/d/Y", "M/D/y", "M-D-Y", "Y.M.D", "D.M.Y", "b d, Y", "B d Y", "d B Y", "D-b-Y", "D-b-y", "a, D b Y",
  "A, B d, Y", "a b D Y", "B Y", "Y-M", "Y", "B d", "b. d, Y", "B dth, Y", "YMD", "Y b d", "d/m/Y", "+00Y-M-D"];
const TIME_FORMS = ["", "", "TH:I", "TH:I:S", "TH:I:S.f", " H:I", " H:I:S", " H:I:S.f", " h:I p", ", h:I:S p", " h:Ip", " h p", " at h:I p", "TH", "TH:I:S,f"];
const ZONE_FORMS = ["", "", "", "Z", "z", " Z", "+02:00", "-0500", "+05", " +0530", " -08:00", " GMT", " UTC", " GMT+0100", " GMT+1", " UTC-05:00", " EST", " PDT", " CET",
  " GMT-0700 (Pacific Daylight Time)", "+01:00[Europe/Oslo]", " "];

function dateText(random) {
  const date = new Date(random.integer(-2e12, 4e12));
  const [, Y, M, D, H, I, S] = date.toISOString().match(/(\d+)-(\d+)-(\d+)T(\d+):(\d+):(\d+)/);
  const [B, A] = [{ month: "long" }, { weekday: "long" }].map((field) => date.toLocaleString("en", { ...field, timeZone: "UTC" }));
  const fields = { Y, M, D, H, I, S, B, A, y: Y.slice(2), m: +M, d: +D, h: H % 12 || 12, b: B.slice(0, 3), a: A.slice(0, 3), p: H < 12 ? "AM" : "pm", f: random.text(1, 9, [..."0123456789"]) };
  const form = random.pick(DATE_FORMS) + random.pick(TIME_FORMS);
  return form.replace(/ at |th|\w/g, (letter) => fields[letter] ?? letter) + random.pick(ZONE_FORMS);
}

export function DateParse(random) {
  const text = dateText(random);
  const at = random.integer(0, text.length);
  const damaged = text.slice(0, at) + random.pick(["", ..."0 9-+:./,T(a"]) + text.slice(at + random.integer(0, 1));
  return code`Date.parse(${random.chance(0.75) ? text : damaged})`;
}
DateParse.zones = RUN_ZONES.slice(0, 2);

export function DateInZones(random) {
  const date = raw(code`new Date(${instant(random)})`);
  const field = random.pick("FullYear Month Date Hours Minutes Seconds Milliseconds");
  const nearChange = [random.integer(1970, 2045), random.pick([2, 3, 9, 10]), random.integer(1, 31), random.integer(0, 3), random.pick([0, 30])];
  return random.pick([
    () => code`${date}.${raw(random.pick("toString toDateString toTimeString toUTCString toISOString toLocaleString getTimezoneOffset getDay getYear"))}()`,
    () => code`${date}.get${raw(random.pick(["", "UTC"]) + field)}()`,
    () => code`${date}.set${raw(random.pick(["", "UTC"]) + field)}(...${random.list(0, 3, () => random.integer(-40, 400))})`,
    () => code`new Date(...${nearChange}).getTime()`,
  ])();
}
DateInZones.zones = RUN_ZONES;

export function ZoneOffsets(random) {
  return code`new Date(${instant(random)}).toLocaleString("sv", ${{ timeZone: random.pick(ZONES) }})`;
}
