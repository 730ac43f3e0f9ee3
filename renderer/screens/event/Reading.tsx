import type { ReactElement } from 'react';
import type { EventDetail, RevisionView } from '../../../shared/contract/events.ts';
import { Notice } from '../../components/Notice.tsx';
import { Revision } from './Rule.tsx';

/** The rule beside the form that answers it, with what has changed in it since the person last forecast it. */
export function RuleReminder({ event, unread }: { event: EventDetail; unread: RevisionView[] }): ReactElement {
  const only = event.markets.length === 1 ? event.markets[0]?.criteria : null;
  const outcome = event.challenge?.ruleInWords.filter(({ term }) => term === 'Outcome' || term === 'Details');
  const rule = (outcome?.map(({ text }) => text) ?? [only, event.criteria]).filter(Boolean).join('\n\n');
  return (
    <div className="stack tight">
      <h3>{event.title}</h3>
      {rule && (
        <p className="text-block rule-text" tabIndex={0}>
          {rule}
        </p>
      )}
      {unread.length > 0 && (
        <Notice tone="warn">
          <div className="stack tight">
            The event has changed:
            {unread.map((revision) => (
              <Revision key={revision.id} revision={revision} />
            ))}
          </div>
        </Notice>
      )}
    </div>
  );
}

/** The latest round's sources under the numbers that a note cites them by. */
export function CitableSources({
  event: { contexts, rounds },
  onCite,
}: {
  event: EventDetail;
  onCite: (number: number, address: string) => void;
}): ReactElement | null {
  const sources = contexts.find(({ id }) => id === rounds.at(-1)?.context)?.sources ?? [];
  if (sources.length === 0) return null;
  return (
    <div className="citable small" role="group" aria-label="Cite a source">
      {sources.map(({ title, url }, index) => (
        <button
          key={`${index} ${title}`}
          type="button"
          className="link clip"
          title={title}
          onClick={() => onCite(index + 1, url ?? title)}
        >
          [{index + 1}] {title}
        </button>
      ))}
    </div>
  );
}
