import { useQuery } from '@tanstack/react-query';
import { MessageSquareText } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import type { FailureView, ForecastView } from '../../../shared/contract/events.ts';
import type { StoredPage, Trace } from '../../../shared/contract/traces.ts';
import { countOf, formatPercent, formatSigned, formatUsd } from '../../../shared/model/format.ts';
import { answerInWords } from '../../../shared/presentation/challenge-words.ts';
import { citedIn } from '../../../shared/presentation/citations.ts';
import {
  answerOf,
  forecastsUpTo,
  priceFor,
  type Said,
  type ShownEvent,
} from '../../../shared/presentation/event-view.ts';
import { FLAGS } from '../../../shared/scoring/wording.ts';
import { AttemptDialog, MOST_RAW_CALLS } from '../../components/AttemptDialog.tsx';
import { Badge, StandingBadge } from '../../components/Badge.tsx';
import { Button, Only } from '../../components/Button.tsx';
import { Checkbox } from '../../components/Fields.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { pageAt, PageLink } from '../../components/PageDialog.tsx';
import { Citation, Rationale } from '../../components/Rationale.tsx';
import { Empty } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api, useHasRole } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { showDialog } from '../../state/overlays.ts';
import { TimeEvidenceBadge } from '../sharing/TimeEvidenceBadge.tsx';
import { type Lens, takesAnswers } from './lens.ts';

/** The first that applies names the badge. */
const FLAG_TITLES = [
  ['drifted', 'Drifted'],
  ['allMarket', 'All market'],
  ['hindsight', 'Hindsight'],
] as const;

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

function CallsLinks({ event, trace, attempts }: { event: string; trace: string; attempts: string[] }): ReactElement {
  return (
    <Only>
      <span className="row calls">
        {attempts.length <= MOST_RAW_CALLS && (
          <button type="button" className="link" onClick={() => showDialog(<AttemptDialog attempts={attempts} />)}>
            Prompt and raw reply
          </button>
        )}
        <button
          type="button"
          className="link"
          onClick={() => go({ screen: 'event', tab: 'traces', id: event, part: trace })}
        >
          Trace
        </button>
      </span>
    </Only>
  );
}

/** Every card speaks of the chosen market, so that they can be read across. */
function Stance({ lens: { event, market }, forecast }: { lens: Lens; forecast: Said }): ReactElement {
  const answer = answerOf(forecast);
  if (answer) return <p className="stance row numeric strong words">{answerInWords(answer, event.shaped?.rule)}</p>;
  const label = event.markets[market]?.label;
  const probability = forecast.probabilities[market] ?? null;
  const price = priceFor(event, forecast, market);
  return (
    <p className="stance row numeric">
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
          {FLAG_TITLES.find(([flag]) => flags.includes(flag))?.[1] ?? 'Leak risk'}
        </Badge>
      )}
    </>
  );
}

function citedPages({ cited }: Trace): StoredPage[] {
  return cited.flatMap(({ page }) => page ?? []);
}

function Reasons({ event, forecast }: { event: ShownEvent; forecast: ForecastView }): ReactElement {
  const { rationale, baseRate, assumptions, cites, revisionReason, members, sealed, selfReported } = forecast;
  const sources = event.contexts.find(({ id }) => id === forecast.context)?.sources ?? [];
  const marked = citedIn(rationale ?? '');
  const unmarked = cites.filter((number) => !marked.includes(number));
  const isOwner = useHasRole('owner');
  const enabled = isOwner && selfReported.sources.length > 0 && forecast.attempts.length > 0;
  const { data: pages } = useQuery(
    api.traces.get.queryOptions({ input: { id: forecast.id }, enabled, select: citedPages }),
  );
  const links = selfReported.sources.map(({ title, url }, index) => {
    const page = pageAt(pages, url);
    return (
      <div key={index}>{page ? <PageLink page={page} /> : <OutsideLink url={url}>{title ?? url}</OutsideLink>}</div>
    );
  });
  const isSelfReported = isOwner && forecast.type === 'model' && (pages?.length ?? 0) < links.length;
  const assumed = (
    <ul className="plain-list">
      {[...new Set(assumptions)].map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
  return (
    <>
      {rationale && <Rationale text={rationale} sources={sources} pages={pages} />}
      <Facts>
        <Fact name="Revised">{revisionReason}</Fact>
        <Fact name="Also cites">
          {unmarked.length > 0 && unmarked.map((number) => <Citation key={number} number={number} sources={sources} />)}
        </Fact>
        <Fact name={isSelfReported ? 'Self-reported sources' : 'Sources'}>{links.length > 0 && links}</Fact>
        <Fact name="Self-reported cost">{selfReported.costUsd !== null && formatUsd(selfReported.costUsd)}</Fact>
        <Fact name="Ran">{sealed !== null && (sealed ? 'Sealed' : 'Open to the network')}</Fact>
        <Fact name="Base rate">{baseRate && `${formatPercent(baseRate.probability)}: ${baseRate.referenceClass}`}</Fact>
        <Fact name="Assumes">{assumptions.length > 0 && assumed}</Fact>
        <Fact name="Pooled from">{members > 0 && `${members} samples`}</Fact>
      </Facts>
    </>
  );
}

function ForecastCard({ lens, forecast }: { lens: Lens; forecast: Said }): ReactElement {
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
            {forecast.attempts.length > 0 && (
              <CallsLinks event={event.key} trace={forecast.id} attempts={forecast.attempts} />
            )}
          </footer>
        </>
      )}
    </article>
  );
}

function FailureCard({ event, failure }: { event: string; failure: FailureView }): ReactElement {
  return (
    <article className="card rationale stack" aria-label={failure.label}>
      <Header of={failure}>
        <Badge tone="bad">Failed</Badge>
      </Header>
      <p className="stance row muted">No forecast was recorded.</p>
      <p className="text-block">{failure.error}</p>
      <footer className="row wrap small muted">
        <Time at={failure.madeAt} />
        <CallsLinks event={event} trace={failure.attempt} attempts={[failure.attempt]} />
      </footer>
    </article>
  );
}

const FIRST_CARDS = 12;

export function Rationales({ lens }: { lens: Lens }): ReactElement {
  const { event, round, forecasts: latest, opened } = lens;
  const isOwner = useHasRole('owner');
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
        {!isOwner && (event.challenge || !isHiding)
          ? `They will stand here, side by side${isHiding ? ', after the deadline' : ''}.`
          : isHiding
            ? `Read the rule and sources, enter your own, then ${event.challenge ? 'unseal' : 'reveal'} the others.`
            : `${event.status === 'open' ? 'Gather news under Sources, then ask models or enter your own' : 'Ask models for a backtest'}. Their reasoning will stand here, side by side.`}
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
          <FailureCard key={failure.attempt} event={event.key} failure={failure} />
        ))}
      </div>
      {shown.length < wanted.length && (
        <Button onPress={() => setShowsAll(true)}>Show {countOf(wanted.length - shown.length, 'more forecast')}</Button>
      )}
    </section>
  );
}
