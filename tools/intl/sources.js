// Reads the publishers' packages, and says which of their locales are shipped.
import { readFileSync } from "node:fs";

export const LANGUAGES = "ar cs da de en es fi fr hi id it ja ko nb nl no pl pt ru sv tr uk zh".split(" ");

export const readText = (path) => readFileSync(new URL(`node_modules/${path}`, import.meta.url), "utf8");
export const readJson = (path) => JSON.parse(readText(path));
export const readXml = (path) => readText(`cldr/3rdparty/cldr/common/${path}`);

export const supplemental = (name) => readJson(`cldr-core/supplemental/${name}.json`).supplemental;
export const localeData = (group, locale, name) => readJson(`cldr-${group}-full/main/${locale}/${name}.json`).main[locale];

export const allLocales = readJson("cldr-core/availableLocales.json").availableLocales.full;
export const likelySubtags = supplemental("likelySubtags").likelySubtags;

/** Every region of the shipped languages, in their usual scripts. */
export const shippedLocales = allLocales.filter((locale) => {
  const [language, second] = locale.split("-");
  return LANGUAGES.includes(language) && (second?.length !== 4 || second === "Hans" || second === "Hant");
});

/** The region whose customs a locale follows. */
export function regionOf(locale) {
  const region = (tag) => tag.split("-").find((part) => /^([A-Z]{2}|\d{3})$/.test(part));
  return region(locale) ?? region(likelySubtags[locale] ?? likelySubtags[locale.split("-")[0]]);
}

/** The entries of an object, but for CLDR's annotations. */
export const entriesOf = (object) => Object.entries(object ?? {}).filter(([key]) => !key.startsWith("_"));
