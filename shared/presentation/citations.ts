/** [1], [2, 3], [4–6] and [source 7]. */
const CITATION = /\[(?:sources? ?)?(\d{1,4}(?: ?[,;–-] ?\d{1,4}){0,50})\]/gi;
const LONGEST_RANGE = 50;

/** The numbers of a list such as "2, 4–6". */
export function citedNumbers(list: string): number[] {
  return list
    .split(/[,;]/)
    .flatMap((mark) => {
      const [from = 0, to = from] = mark.split(/[–-]/).map(Number);
      return to - from < LONGEST_RANGE ? Array.from({ length: to - from + 1 }, (_, step) => from + step) : [];
    })
    .filter((number) => Number.isSafeInteger(number) && number > 0);
}

/** The sources that a text cites, each once and in order. */
export function citedIn(text: string): number[] {
  const numbers = [...text.matchAll(CITATION)].flatMap(([, list = '']) => citedNumbers(list));
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** Rewrites each citation of a Markdown text. One that `rewrite` gives no text for stays, as does a link's own text. */
export function rewriteCitations(text: string, rewrite: (numbers: number[]) => string | null): string {
  return text.replace(CITATION, (whole, list: string, at: number) =>
    text[at + whole.length] === '(' ? whole : (rewrite(citedNumbers(list)) ?? whole),
  );
}
