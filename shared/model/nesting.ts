import { LIMITS } from './limits.ts';

export const TOO_DEEP = `passes the limit of ${LIMITS.nesting} for nesting`;

/** Ask before `JSON.parse`, which spends a gigabyte on a few megabytes of brackets. Text that is not JSON passes. */
export function nestsTooDeep(json: string): boolean {
  if (!/^\s*[[{]/.test(json)) return false;
  let depth = 0;
  let isInText = false;
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === '"') isInText = !isInText;
    else if (isInText) at += mark === '\\' ? 1 : 0;
    else if (mark === ']' || mark === '}') depth -= 1;
    else if ((mark === '[' || mark === '{') && ++depth > LIMITS.nesting) return true;
  }
  return false;
}
