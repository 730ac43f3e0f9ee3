import { CircleCheck } from 'lucide-react';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import type { QueueItem, Today } from '../../../shared/contract/today.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { Button } from '../../components/Button.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Spinner } from '../../components/States.tsx';
import { useIsReadOnly } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { dismissalOf, dismissing } from './acts.ts';
import { Editor } from './Editor.tsx';
import { useKeys } from './keys.ts';
import { Row } from './Row.tsx';
import { useQueue, type Work } from './use-queue.ts';

function hintsFor(item: QueueItem): [keys: string, does: string][] {
  const hints: ([string, string] | false)[] = [
    item.markets.length > 0 && ['70 Enter', 'saves 70%'],
    item.resolves === 'yes-no' && ['Y Enter', 'yes'],
    item.resolves === 'yes-no' && ['N Enter', 'no'],
    item.resolves === 'value' && ['T', 'type the outcome'],
    ['R', dismissalOf(item).label.toLowerCase()],
    item.status === 'open' && ['E', 'full form'],
    ['O', 'open'],
    ['↓ ↑', 'move'],
  ];
  return hints.filter((hint) => hint !== false);
}

/** Stays in sight at the foot of the window: the keys, and what the last of them did. */
function Foot({ work: { active, saving, last } }: { work: Work }): ReactElement {
  return (
    <div className="queue-foot row wrap small">
      <span className="row grow" role="status">
        {saving > 0 && <Spinner />}
        <span className="clip">{last?.done ?? (saving > 0 && 'Saving…')}</span>
        {last?.undo && (
          <button type="button" className="link nowrap" onClick={last.undo}>
            Undo (U)
          </button>
        )}
      </span>
      <span className="row wrap queue-keys">
        {active &&
          hintsFor(active).map(([keys, does]) => (
            <span key={keys} className="muted nowrap">
              <kbd>{keys}</kbd> {does}
            </span>
          ))}
      </span>
    </div>
  );
}

interface Props {
  today: Today;
  refetch: () => Promise<unknown>;
  onMore: () => void;
}

export function Queue({ today, refetch, onMore }: Props): ReactElement | null {
  const { name, total, at, chores } = today;
  const work = useQueue(today.items, refetch);
  const { items, active, moves, failures, last, saving, step, perform } = work;
  const isReadOnly = useIsReadOnly();
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (moves === 0) return;
    row.current?.focus({ preventScroll: true });
    row.current?.scrollIntoView({ block: 'nearest' });
  }, [moves]);
  const [next, previous] = [1, -1].map((by) => active && (() => step(by)));
  const open = active && ((): void => go({ screen: 'event', id: active.key }));
  useKeys({ arrowdown: next, j: next, arrowup: previous, k: previous, o: open, u: last?.undo });

  const unlisted = total - today.items.length;
  if (items.length + unlisted === 0) {
    return (
      <>
        {saving === 0 && (
          <Empty
            icon={CircleCheck}
            title={chores.length > 0 ? 'No question needs you' : 'Nothing needs you'}
            actions={<Button to={{ screen: 'events' }}>Go to events</Button>}
          >
            A question shows here when its price moves, its rule changes or models disagree with you, and when it is
            stale, closing, due or settled.
          </Empty>
        )}
        {(last || saving > 0) && <Foot work={work} />}
      </>
    );
  }
  const news = items.filter(
    ({ forecastAt, reasons: [first] }) => first?.kind === 'settled' || (!forecastAt && first?.kind === 'closing'),
  );
  const dismissNews = news.length > 1 && (
    <Button
      writes="forecaster"
      look="quiet"
      onPress={() => perform(dismissing(name, news, `Dismissed ${countOf(news.length, 'event')}`))}
    >
      Dismiss {formatCount(news.length)} settled or not forecast
    </Button>
  );
  return (
    <Card flush title="Your queue" about={countOf(items.length + unlisted, 'question')} actions={dismissNews}>
      <ul className="queue plain-list" aria-label="Your queue">
        {items.map((item) => (
          <Row
            key={item.key}
            ref={item === active ? row : undefined}
            item={item}
            now={toMillis(at)}
            isActive={item === active}
            hasFailed={failures.has(item.key)}
            onChoose={() => item !== active && work.choose(item)}
          >
            {item === active && !isReadOnly && (
              <Editor name={name} item={item} failure={failures.get(item.key)} perform={perform} />
            )}
          </Row>
        ))}
      </ul>
      {unlisted > 0 && (
        <div className="card-footer">
          <Button look="quiet" onPress={onMore}>
            Show more of the other {formatCount(unlisted)}
          </Button>
        </div>
      )}
      {!isReadOnly && <Foot work={work} />}
    </Card>
  );
}
