import type { ReactElement } from 'react';
import type { EventDetail, MarketView } from '../../../shared/contract/events.ts';
import { countOf, formatPercent } from '../../../shared/format.ts';
import { readTypedPercent, spellPercent } from '../../../shared/typed-numbers.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { type Column, Table } from '../../components/Table.tsx';

/** What has been typed, by market id. */
export type Typed = ReadonlyMap<string, string>;

export function statedIn(typed: Typed): { market: string; probability: number }[] {
  return [...typed].flatMap(([market, text]) => {
    const probability = readTypedPercent(text);
    return probability === null ? [] : { market, probability };
  });
}

interface Props {
  event: EventDetail;
  typed: Typed;
  onChange: (typed: Typed) => void;
}

/** Offers to rescale exclusive outcomes, and never does so unasked. */
function SumNotice({ event, typed, onChange }: Props): ReactElement | null {
  const stated = statedIn(typed);
  const total = stated.reduce((sum, { probability }) => sum + probability, 0);
  const isWhole = stated.length === event.markets.length && stated.length > 1;
  if (Number.isNaN(total)) return <Notice tone="bad">A probability is a percentage from 0 to 100.</Notice>;
  if (
    stated.some(({ probability }) => probability > 0 && probability < 0.01) &&
    stated.every(({ probability }) => probability <= 0.01)
  ) {
    return <Notice tone="warn">These are read as percentages: 0.6 is 0.6%, not 60%.</Notice>;
  }
  if (event.structure !== 'exclusive' || total === 0 || Math.abs(total - 1) < 0.0005 || (total < 1 && !isWhole))
    return null;
  const rescale = (): void =>
    onChange(
      new Map(
        stated.map(({ market, probability }) => [market, spellPercent(Number((probability / total).toFixed(6)))]),
      ),
    );
  return (
    <Notice tone="warn" action={<Button onPress={rescale}>Rescale to 100%</Button>}>
      At most one can win, and these add up to {spellPercent(total)}%. They are saved as typed unless you rescale.
    </Notice>
  );
}

export function ProbabilityInputs(props: Props): ReactElement {
  const { event, typed, onChange } = props;
  const quotes = event.rounds.at(-1)?.quotes ?? [];
  const markets = event.markets.map((market, index) => ({ ...market, price: quotes[index]?.price ?? null }));
  const blank = markets.length - statedIn(typed).length;
  type Row = MarketView & { price: number | null };
  const columns: Column<Row>[] = [
    {
      id: 'Market',
      cell: ({ label }) => (
        <div className="clip words" title={label}>
          {label}
        </div>
      ),
    },
    ...(quotes.some(Boolean)
      ? [
          {
            id: 'Price',
            right: true,
            width: 80,
            cell: ({ price }: Row) => <span className="muted">{formatPercent(price)}</span>,
          },
        ]
      : []),
    {
      id: 'Your probability',
      right: true,
      width: 140,
      cell: ({ id, label }) => (
        <span className="percent-input">
          <input
            className="input"
            inputMode="decimal"
            autoFocus={id === markets[0]?.id}
            aria-label={`${label}, in percent`}
            aria-invalid={Number.isNaN(readTypedPercent(typed.get(id) ?? ''))}
            value={typed.get(id) ?? ''}
            onChange={({ target }) => onChange(new Map(typed).set(id, target.value))}
          />
          %
        </span>
      ),
    },
  ];
  return (
    <>
      <Table
        boxed
        label="Your probabilities"
        columns={columns}
        rows={markets}
        keyOf={({ id }) => id}
        minWidth={400}
        maxHeight={markets.length > 6 ? 270 : undefined}
      />
      <SumNotice {...props} />
      {blank > 0 && blank < markets.length && (
        <p className="muted small">{countOf(blank, 'blank market')} will be left out of your scores.</p>
      )}
    </>
  );
}
