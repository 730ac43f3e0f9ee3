import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { FailureView, ForecastView } from '../../../shared/contract/events.ts';
import { formatPercent, formatSigned } from '../../../shared/model/format.ts';
import { answerInWords } from '../../../shared/presentation/challenge-words.ts';
import { citedIn } from '../../../shared/presentation/citations.ts';
import { FLAGS } from '../../../shared/scoring/wording.ts';
import { AttemptDialog } from '../../components/AttemptDialog.tsx';
import { Badge } from '../../components/Badge.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Citation, Rationale } from '../../components/Rationale.tsx';
import { StandingBadge } from '../../components/Standing.tsx';
import { Time } from '../../components/Time.tsx';
import { showDialog } from '../../state/overlays.ts';
import { TimeEvidenceBadge } from '../sharing/TimeEvidenceBadge.tsx';
import type { Lens } from './lens.ts';
import { answerOf, priceFor, type Said, type ShownEvent } from './round.ts';

function Header({ of, children }: { of: Pick<Said, 'forecaster' | 'label'>; children: ReactNode }): ReactElement {
  return (
    <header className="row">
      <h3 className="grow row">
        <Forecaster name={of.forecaster} label={of.label} />
      </h3>
      {children}
    </header>
  );
}

function CallsLink({ attempts }: { attempts: string[] }): ReactElement {
  return (
    <button type="button" className="link calls" onClick={() => showDialog(<AttemptDialog attempts={attempts} />)}>
      Prompt and raw reply
    </button>
  );
}

/** Every card speaks of the chosen market, so that they can be read across. */
function Stance({ lens: { event, market }, forecast }: { lens: Lens; forecast: Said }): ReactElement {
  const answer = answerOf(forecast);
  if (answer) return <p className="stance numeric strong words">{answerInWords(answer, event.challenge?.rule)}</p>;
  const label = event.markets[market]?.label;
  const probability = forecast.probabilities[market] ?? null;
  const price = priceFor(event, forecast, market);
  return (
    <p className="stance numeric">
      <span className="clip" title={label}>
        {label}
      </span>
      {probability === null ? (
        <span className="muted">not answered</span>
      ) : (
        <span className="strong">{formatPercent(probability)}</span>
      )}
      {probability !== null && price !== null && (
        <span className="muted nowrap">
          market {formatPercent(price)} ({formatSigned((probability - price) * 100, 1)})
        </span>
      )}
    </p>
  );
}

function Caveats({ forecast }: { forecast: Said }): ReactElement {
  const { flags } = forecast;
  const recorded = forecast.type === 'derived' ? null : forecast;
  return (
    <>
      {recorded?.submission?.status === 'revised' && (
        <Badge explain="A later answer before the deadline counts instead.">Revised</Badge>
      )}
      {recorded?.blind && (
        <Badge tone="accent" explain="Saved before the app had shown this event's prices or forecasts.">
          Blind
        </Badge>
      )}
      {recorded?.shortened && (
        <Badge tone="warn" explain="Sources were cut to fit this model's context window.">
          Cut
        </Badge>
      )}
      {flags.length > 0 && (
        <Badge tone="warn" explain={`This forecast is ${flags.map((flag) => FLAGS[flag].why).join('; ')}.`}>
          {flags.includes('drifted') ? 'Drifted' : flags.includes('hindsight') ? 'Hindsight' : 'Leak risk'}
        </Badge>
      )}
    </>
  );
}

function Reasons({ event, forecast }: { event: ShownEvent; forecast: ForecastView }): ReactElement {
  const { rationale, baseRate, assumptions, cites, revisionReason, members } = forecast;
  const sources = event.contexts.find(({ id }) => id === forecast.context)?.sources ?? [];
  const marked = citedIn(rationale ?? '');
  const unmarked = cites.filter((number) => !marked.includes(number));
  const links = forecast.submission?.sources.map(({ title, url }, index) => (
    <div key={index}>
      <OutsideLink url={url}>{title ?? url}</OutsideLink>
    </div>
  ));
  const assumed = (
    <ul className="plain-list">
      {[...new Set(assumptions)].map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
  return (
    <>
      {rationale && <Rationale text={rationale} sources={sources} />}
      <Facts>
        <Fact name="Revised">{revisionReason}</Fact>
        <Fact name="Also cites">
          {unmarked.length > 0 && unmarked.map((number) => <Citation key={number} number={number} sources={sources} />)}
        </Fact>
        <Fact name="Sources">{links?.length ? links : null}</Fact>
        <Fact name="Base rate">{baseRate && `${formatPercent(baseRate.probability)}: ${baseRate.referenceClass}`}</Fact>
        <Fact name="Assumes">{assumptions.length > 0 && assumed}</Fact>
        <Fact name="Pooled from">{members > 0 && `${members} samples`}</Fact>
      </Facts>
    </>
  );
}

export function ForecastCard({ lens, forecast }: { lens: Lens; forecast: Said }): ReactElement {
  const { event } = lens;
  const card = useRef<HTMLElement>(null);
  const opened = lens.opened?.forecast === forecast.id ? lens.opened : undefined;
  useEffect(() => {
    if (!opened) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  }, [opened]);
  return (
    <article
      ref={card}
      tabIndex={-1}
      className={opened ? 'card rationale stack focused' : 'card rationale stack'}
      aria-label={forecast.label}
    >
      <Header of={forecast}>
        <Caveats forecast={forecast} />
        <StandingBadge standing={forecast.standing} />
      </Header>
      <Stance lens={lens} forecast={forecast} />
      {forecast.type === 'derived' ? (
        <>
          <p>{forecast.description}.</p>
          <footer className="small muted">Worked out from recorded forecasts, with no call of its own.</footer>
        </>
      ) : (
        <>
          <Reasons event={event} forecast={forecast} />
          <footer className="row wrap small muted">
            <Time at={forecast.madeAt} />
            <TimeEvidenceBadge event={event.key} forecast={forecast.id} />
            {forecast.attempts.length > 0 && <CallsLink attempts={forecast.attempts} />}
          </footer>
        </>
      )}
    </article>
  );
}

export function FailureCard({ failure }: { failure: FailureView }): ReactElement {
  return (
    <article className="card rationale stack" aria-label={failure.label}>
      <Header of={failure}>
        <Badge tone="bad">Failed</Badge>
      </Header>
      <p className="stance muted">No forecast was recorded.</p>
      <p className="text-block">{failure.error}</p>
      <footer className="row wrap small muted">
        <Time at={failure.madeAt} />
        <CallsLink attempts={[failure.attempt]} />
      </footer>
    </article>
  );
}
