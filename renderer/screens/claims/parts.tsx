import type { ReactElement } from 'react';
import { result } from '../../../shared/model/resolution.ts';
import { LABEL_SEPARATOR } from '../../../shared/presentation/claim-words.ts';
import { ResultBadge } from '../../components/Badge.tsx';
import { Clipped } from '../../components/Table.tsx';

export function Outcome({ outcome }: { outcome: string | null }): ReactElement {
  if (outcome === null) return <span className="muted">Open</span>;
  const known = result.safeParse(outcome);
  return known.success ? <ResultBadge result={known.data} /> : <Clipped text={outcome} />;
}

/** The title and the market's label, for lines of their own: clipping one line would cut off what tells claims apart. */
export function splitClaim(text: string): [title: string, label?: string] {
  const at = text.lastIndexOf(LABEL_SEPARATOR);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + LABEL_SEPARATOR.length)];
}
