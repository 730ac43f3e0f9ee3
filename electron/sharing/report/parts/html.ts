/** Markup that is safe to place in a page. A plain string is always escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | null | Part[];

function spell(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'number') return String(part);
  if (Array.isArray(part)) return part.map(spell).join('');
  // Control codes and direction overrides could reorder the numbers that stand beside a name.
  return (part || '')
    .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ')
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, index) => text + spell(parts[index] ?? null)).join(''));
}

export function list(lines: string[]): Markup {
  return html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

/** Outside text, with its line breaks and its `**bold**`. */
export function prose(text: string): Markup[] {
  return text.split(/\r?\n/).map((line, number) => {
    const parts = line.split(/\*\*(.+?)\*\*/).map((part, index) => (index % 2 ? html`<b>${part}</b>` : part));
    return html`${number > 0 && html`<br>`}${parts}`;
  });
}

/** A forecaster as a page names it. `colour` is a class of the style sheet. */
export interface Series {
  name: string;
  colour: string;
}

export function named({ name, colour }: Series): Markup {
  return html`<bdi class="name ${colour}">${name}</bdi>`;
}
