import { MessageSquareText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { countOf } from '../../../shared/model/format.ts';
import { Button } from '../../components/Button.tsx';
import { Checkbox } from '../../components/Fields.tsx';
import { Empty } from '../../components/States.tsx';
import { FailureCard, ForecastCard } from './ForecastCard.tsx';
import type { Lens } from './lens.ts';
import { forecastsUpTo, takesAnswers } from './round.ts';

const FIRST_CARDS = 12;

export function Rationales({ lens }: { lens: Lens }): ReactElement {
  const { event, round, forecasts: latest, opened } = lens;
  const [showsAll, setShowsAll] = useState(false);
  const [showsEarlier, setShowsEarlier] = useState(false);
  const earlier = forecastsUpTo(event, round)
    .filter((forecast) => !latest.includes(forecast))
    .reverse();
  const wanted = [...latest, ...earlier.filter(({ id }) => showsEarlier || id === opened?.forecast)];
  const shown = wanted.filter(({ id }, place) => showsAll || place < FIRST_CARDS || id === opened?.forecast);
  const failures = event.failures.filter((failure) => failure.round === round?.id);
  if (shown.length + failures.length === 0) {
    const isHiding = event.hidden && event.challenge?.sealed !== 0;
    if (!takesAnswers(event) && !isHiding) return <p className="muted">Nobody answered.</p>;
    return (
      <Empty icon={MessageSquareText} title={isHiding ? 'Forecasts are hidden' : 'No forecasts yet'}>
        {isHiding
          ? `Read the rule and sources, enter your own, then ${event.challenge ? 'unseal' : 'reveal'} the others.`
          : 'Gather news under Sources, then ask models or enter your own. Their reasoning will stand here, side by side.'}
      </Empty>
    );
  }
  return (
    <section className="stack" aria-label="Reasoning">
      <header className="row reasoning-header">
        <h2 className="grow">Reasoning</h2>
        {earlier.length > 0 && (
          <Checkbox checked={showsEarlier} onChange={setShowsEarlier}>
            Show {countOf(earlier.length, 'earlier forecast')}
          </Checkbox>
        )}
      </header>
      <div className="rationales">
        {shown.map((forecast) => (
          <ForecastCard key={forecast.id} lens={lens} forecast={forecast} />
        ))}
        {failures.map((failure) => (
          <FailureCard key={failure.attempt} failure={failure} />
        ))}
      </div>
      {shown.length < wanted.length && (
        <Button onPress={() => setShowsAll(true)}>Show {countOf(wanted.length - shown.length, 'more forecast')}</Button>
      )}
    </section>
  );
}
