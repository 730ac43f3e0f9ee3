import { PRIVATE_HOST } from '../../../../shared/model/addresses.ts';

/** Backslashes go, so that an address is found however it was escaped for JSON. */
function plain(text: string): string {
  return text.replaceAll('\\', '').toLowerCase();
}

/** What gives an address away: a server's host, or the whole of a command or path. A lone word would be found anywhere. */
export function marksOf(address: string): string[] {
  const url = /^https?:/i.test(address) ? URL.parse(address) : null;
  if (!url) return /[\s./\\]/.test(address) ? [plain(address)] : [];
  return url.hostname.includes('.') ? [url.hostname] : [`//${url.hostname}`, ...(url.port ? [url.host] : [])];
}

export function namesAddress(text: string, marks: string[]): boolean {
  const words = plain(text);
  return PRIVATE_HOST.test(words) || marks.some((mark) => words.includes(mark));
}
