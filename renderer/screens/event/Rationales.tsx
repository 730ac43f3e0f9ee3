import { MessageSquareText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { EventDetail, FailureView, RoundView } from '../../../shared/contract/events.ts';
import { countOf } from '../../../shared/format.ts';
import { AttemptDialog } from '../../components/AttemptDialog.tsx';
import { Badge } from '../../components/Badge.tsx';
import { Checkbox } from '../../components/Fields.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Empty } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { ForecastCard } from './ForecastCard.tsx';
import { forecastsIn, forecastsUpTo } from './round.ts';

function FailureCard({
  failure,
  onCalls,
}: {
  failure: FailureView;
  onCalls: (attempts: string[]) => void;
}): ReactElement {
  return (
    <article className="card rationale" aria-label={failure.label}>
      <header className="row">
        <h3 className="grow row">
          <Forecaster name={failure.forecaster} label={failure.label} />
        </h3>
        <Badge tone="bad">Failed</Badge>
      </header>
      <p className="text-block">{failure.error}</p>
      <p className="muted grow">No probability was recorded.</p>
      <footer className="row small muted">
        <span className="grow">
          <Time at={failure.madeAt} />
        </span>
        <button type="button" className="link" onClick={() => onCalls([failure.attempt])}>
          Prompt and raw reply
        </button>
      </footer>
    </article>
  );
}

export function Rationales({
  event,
  round,
  focus,
}: {
  event: EventDetail;
  round: RoundView | undefined;
  focus: { forecast: string } | undefined;
}): ReactElement {
  const [calls, setCalls] = useState<string[]>();
  const [showsEarlier, setShowsEarlier] = useState(false);
  const latest = forecastsIn(event, round);
  const earlier = forecastsUpTo(event, round)
    .filter((forecast) => !latest.includes(forecast))
    .reverse();
  const forecasts = [...latest, ...earlier.filter(({ id }) => showsEarlier || id === focus?.forecast)];
  const failures = event.failures.filter((failure) => failure.round === round?.id);
  if (forecasts.length + failures.length === 0) {
    return (
      <Empty icon={MessageSquareText} title={event.hidden ? 'Forecasts are hidden' : 'No forecasts yet'}>
        {event.hidden
          ? 'Enter your own, then reveal the others.'
          : 'Ask models or enter your own. Their reasoning will stand here, side by side.'}
      </Empty>
    );
  }
  return (
    <>
      <div className="rationales">
        {forecasts.map((forecast) => (
          <ForecastCard
            key={forecast.id}
            event={event}
            forecast={forecast}
            focus={focus?.forecast === forecast.id ? focus : undefined}
            onCalls={setCalls}
          />
        ))}
        {failures.map((failure) => (
          <FailureCard key={failure.attempt} failure={failure} onCalls={setCalls} />
        ))}
      </div>
      {earlier.length > 0 && (
        <Checkbox checked={showsEarlier} onChange={setShowsEarlier}>
          Show {countOf(earlier.length, 'earlier forecast')}
        </Checkbox>
      )}
      {calls && <AttemptDialog attempts={calls} onClose={() => setCalls(undefined)} />}
    </>
  );
}
