import type { ReactElement } from 'react';
import type { Comparison, Contender, Disagreement } from '../../../../shared/contract/compare.ts';
import { formatPercent } from '../../../../shared/model/format.ts';
import { disagreementTable } from '../../../../shared/presentation/score-tables.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { Card } from '../../../components/Layout.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { ResultBadge } from '../../../components/Standing.tsx';
import { Time } from '../../../components/Time.tsx';
import { Rationale } from '../../../components/Rationale.tsx';

function Opinion({ of, split, side }: { of: Contender; split: Disagreement; side: 0 | 1 }): ReactElement {
  const { probability, rationale, sources } = split.opinions[side];
  const isHigher = split.opinions.every((other) => other.probability <= probability);
  const silence = of.signer === null ? 'A price gives no reasons.' : 'No rationale was recorded.';
  return (
    <div className="stack tight">
      <div className="row">
        <Forecaster name={of.forecaster} label={of.label} />
        <span className="strong numeric">{formatPercent(probability)}</span>
        {isHigher === (split.result === 'yes') && <Badge>Nearer</Badge>}
      </div>
      {rationale ? (
        <Rationale text={rationale} sources={sources} />
      ) : (
        <p className="muted">{of.derived === null ? silence : `${of.derived}.`}</p>
      )}
    </div>
  );
}

export function Disagreements({ comparison }: { comparison: Comparison }): ReactElement {
  const { first, second, disagreements } = comparison;
  return (
    <Card
      flush
      title="Largest disagreements"
      about={
        disagreements.length > 0
          ? 'The events on which the two stood furthest apart, each at its widest split.'
          : 'They never disagreed.'
      }
      actions={disagreements.length > 0 && <SaveTable table={disagreementTable(comparison)} />}
    >
      {disagreements.map((split) => (
        <article key={split.event} className="disagreement" aria-label={split.title}>
          <header className="row">
            <div className="grow">
              <div className="strong">
                <EventLink event={split.event} title={split.title} />
              </div>
              <div className="muted small clip">
                <bdi>{split.market}</bdi>
                {split.price !== null && ` · priced at ${formatPercent(split.price)}`}
                {split.roundAt && ' · '}
                {split.roundAt && <Time at={split.roundAt} />}
              </div>
            </div>
            <span className="muted small">Resolved</span>
            <ResultBadge result={split.result} />
          </header>
          <Opinion of={first} split={split} side={0} />
          <Opinion of={second} split={split} side={1} />
        </article>
      ))}
    </Card>
  );
}
