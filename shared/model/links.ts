/** Links come from markets, news and models. Only web addresses are ever opened. */
export function isWebLink(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? '');
}
