/** A direction override in a name would turn the numbers after it round, so that 30.0% reads as %0.03. */
export function withoutOverrides(text: string): string {
  return text.replace(/[\u202A-\u202E\u2066-\u2069]/g, '\uFFFD');
}
