import { useQuery } from '@tanstack/react-query';
import { PencilLine, Sparkles } from 'lucide-react';
import { type ReactElement, type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import { Button } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { Select } from '../../components/Fields.tsx';
import { Page, Tabs } from '../../components/Layout.tsx';
import type { ScreenProps } from '../../components/Screen.tsx';
import { Loaded, Notice } from '../../components/States.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { api, useHasRole } from '../../state/api.ts';
import { replace } from '../../state/navigation.ts';
import { showDialog } from '../../state/overlays.ts';
import { AskDialog } from '../experiments/runs/AskDialog.tsx';
import { EventRuns } from '../experiments/runs/EventRuns.tsx';
import { LinkedPrices } from '../links/LinkedPrices.tsx';
import { LinksPanel } from '../links/LinksPanel.tsx';
import { QuestionActions } from '../questions/QuestionActions.tsx';
import { SourcesPanel } from '../research/SourcesPanel.tsx';
import { ConflictNotice, DisputeButton } from '../sharing/Conflicts.tsx';
import { Distances, EventScores } from './AgainstMarket.tsx';
import { Answers } from './Answers.tsx';
import { Distributions } from './Distributions.tsx';
import { About, BlindNotice, ChangeNotice, SyncButton, SyncNotice } from './Header.tsx';
import { type Lens, takesAnswers, useEvent, useLens } from './lens.ts';
import { MarketBoard } from './MarketBoard.tsx';
import { OwnForecastDialog } from './OwnForecastDialog.tsx';
import { Rationales } from './Rationales.tsx';
import { Rule } from './Rule.tsx';
import { CancelDialog, Result, Waiting } from './Settlement.tsx';
import { Timeline } from './Timeline.tsx';
import { Traces } from './traces/Traces.tsx';
import { Trail } from './Trail.tsx';

/** What stands below the pictures, and the workers that it starts, must not hold up their first frame. */
function AfterFirstFrame({ children }: { children: ReactNode }): ReactNode {
  return useDeferredValue(true, false) ? children : null;
}

function Overview({ lens, now }: { lens: Lens; now: number }): ReactElement {
  const [pointed, point] = useState<string>();
  const view = { ...lens, now, pointed, point };
  const { status, forecasts, shaped, markets, ladder } = lens.event;
  const answers = shaped && <Answers view={view} shaped={shaped} />;
  return (
    <>
      {markets.length > 0 ? <MarketBoard view={view} /> : answers}
      <div className="side-by-side">
        {ladder && <Distributions view={view} ladder={ladder} />}
        <Timeline view={view} />
        {markets.length > 0 && answers}
        {status !== 'resolved' && <Distances view={view} />}
        {status === 'resolved' && forecasts.length > 0 && !shaped && (
          <div>
            <AfterFirstFrame>
              <EventScores view={view} />
            </AfterFirstFrame>
          </div>
        )}
      </div>
    </>
  );
}

function RoundChoice({ lens: { event, round, chooseRound } }: { lens: Lens }): ReactElement {
  const { rounds } = event;
  return (
    <div className="round-choice">
      <Select
        label="Round"
        layout="inline"
        value={round?.id}
        onChange={chooseRound}
        choices={rounds
          .map(({ id, takenAt }, index) => [id, `${index + 1} of ${rounds.length} · ${formatMoment(takenAt)}`] as const)
          .reverse()}
      />
    </div>
  );
}

function Event({ event, route, now }: Pick<ScreenProps, 'route'> & { event: EventDetail; now: number }): ReactElement {
  const { tab = 'forecasts' } = route;
  const isOwner = useHasRole('owner');
  const enabled = !event.hidden && event.forecasts.length > 0;
  const derived = useQuery(api.events.derived.queryOptions({ input: { event: event.key }, enabled }));
  const worked = enabled && derived.isSuccess && derived.data.length > 0 ? derived.data : null;
  const lens = useLens(
    useMemo(() => (worked ? { ...event, forecasts: [...event.forecasts, ...worked] } : event), [event, worked]),
  );
  const sources = event.contexts.find(({ id }) => id === lens.round?.context)?.sources.length ?? 0;

  /** An opened forecast would pull the page down to its card again on coming back. */
  function showTab(id: string): void {
    replace({ screen: 'event', tab: id, id: event.key });
    lens.closeForecast();
  }

  /** What is asked for or saved there arrives among the latest round's forecasts. */
  function openDialog(dialog: ReactElement): void {
    showTab('forecasts');
    lens.chooseRound();
    showDialog(dialog);
  }

  const { challenge } = event;
  const isAskable = takesAnswers(event) && !(event.own && event.status === 'resolved');
  const isCancellable =
    challenge &&
    !challenge.merged &&
    (challenge.askedBy ? !challenge.settlement : ['open', 'due'].includes(challenge.status));
  // A replayed round is for models. Saving on an open, tracked event takes a new round first.
  const takesOwnForecast =
    event.status !== 'resolved' &&
    (!event.rounds.at(-1)?.isReplayed || (event.sync !== null && event.status === 'open'));
  const actions = (
    <>
      {event.sync && <SyncButton event={event.key} />}
      {event.own?.isMine ? <QuestionActions event={event} /> : !event.shaped && <DisputeButton event={event} />}
      {isCancellable && (
        <DialogButton writes look="quiet" dialog={<CancelDialog challenge={challenge} />}>
          Cancel challenge
        </DialogButton>
      )}
      {isAskable && (
        <>
          {takesOwnForecast && (
            <Button
              writes="forecaster"
              icon={PencilLine}
              onPress={() => openDialog(<OwnForecastDialog event={event.key} />)}
            >
              Your forecast
            </Button>
          )}
          <Button writes look="primary" icon={Sparkles} onPress={() => openDialog(<AskDialog events={[event.key]} />)}>
            Ask models
          </Button>
        </>
      )}
    </>
  );
  const ruleTitle = event.revisions.length > 0 && !challenge ? 'Rule (changed)' : 'Rule';
  const forecasts = (
    <>
      <Overview lens={lens} now={now} />
      <AfterFirstFrame>
        <LinkedPrices event={event} now={now} />
        <Rationales lens={lens} />
      </AfterFirstFrame>
    </>
  );
  const panel = <SourcesPanel event={event} round={lens.round} isEditable={isAskable && isOwner} />;
  const tabs = [
    { id: 'forecasts', title: 'Forecasts', content: forecasts },
    { id: 'sources', title: 'Sources', count: sources, content: panel },
    { id: 'traces', title: 'Traces', content: <Traces lens={lens} first={route.part} second={route.versus} /> },
    { id: 'rule', title: ruleTitle, content: <Rule event={event} /> },
    { id: 'links', title: 'Links', content: <LinksPanel event={event.key} /> },
    { id: 'trail', title: 'Audit trail', content: <Trail event={event} /> },
  ].filter(({ id }) => isOwner || (id !== 'traces' && id !== 'links'));
  return (
    <Page title={event.title} actions={actions}>
      <About event={event} now={now} />
      <SyncNotice event={event} />
      {isOwner && <ConflictNotice event={event.key} />}
      {challenge && <Waiting challenge={challenge} />}
      {challenge && <Result challenge={challenge} />}
      {event.own?.note && <Notice>{event.own.note}</Notice>}
      <BlindNotice event={event} />
      {tab !== 'rule' && <ChangeNotice event={event} onShow={() => showTab('rule')} />}
      {derived.error && <Notice tone="bad">Derived forecasts could not be worked out: {derived.error.message}</Notice>}
      {isOwner && <EventRuns event={event.key} />}
      <div className="event-tabs">
        {event.rounds.length > 1 && (tab === 'forecasts' || tab === 'sources') && <RoundChoice lens={lens} />}
        <Tabs label="About this event" selected={tab} onChange={showTab} tabs={tabs} />
      </div>
    </Page>
  );
}

export function EventScreen({ route }: ScreenProps): ReactElement {
  const query = useEvent(route.id ?? '');
  // Every query is read again each minute, so the time of the reply is the present.
  return (
    <Loaded query={query} what="the event">
      {(event) => <Event key={event.key} event={event} route={route} now={query.dataUpdatedAt} />}
    </Loaded>
  );
}
