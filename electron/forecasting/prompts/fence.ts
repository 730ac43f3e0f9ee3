/** Outside text with nothing left in it that could open or close a fence. */
export function asData(text: string): string {
  return text.toWellFormed().replace(/<(?=[\s/]{0,8}data\b)/gi, '‹');
}

export function fence(name: string, lines: string[]): string {
  return `<data name="${name}">\n${asData(lines.join('\n'))}\n</data>`;
}
