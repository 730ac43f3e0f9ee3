/** Shorter keys are placeholders such as "none" or "1", and blanking those would damage answers. */
const SHORTEST_SECRET = 8;
/** An error body holds no answer to damage. */
export const SHORTEST_IN_ERRORS = 4;

function spellingsOf(character: string): string {
  const hex = character.charCodeAt(0).toString(16).padStart(4, '0');
  return `(?:\\\\{0,3}\\u${hex}|\\\\{1,2}u${hex}|%${hex.slice(2)})`;
}

/** Blanks a key wherever a server may have echoed it: as it is, escaped for JSON or a URL, or in base 64. */
export function redact(text: string, key: string | undefined, shortest = SHORTEST_SECRET): string {
  if (key === undefined || key.length < shortest) return text;
  const base64 = Buffer.from(key).toString('base64').replace(/=+$/, '');
  return text.replace(new RegExp(key.split('').map(spellingsOf).join(''), 'gi'), '[key]').replaceAll(base64, '[key]');
}
