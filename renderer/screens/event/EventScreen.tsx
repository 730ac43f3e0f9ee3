import './event.css';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Eye, PencilLine, Sparkles } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Page } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notice } from '../../components/Notice.tsx';
import { StatusBadge } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { SourcesPanel } from '../research/SourcesPanel.tsx';
import { AskDialog } from '../runs/AskDialog.tsx';
import { EventRuns } from '../runs/EventRuns.tsx';
import { ConflictNotice, DisputeButton } from '../sharing/Dispute.tsx';
import { useOpenedBundle } from '../sharing/parts.tsx';
import { EventScores } from './EventScores.tsx';
import { MarketBoard } from './MarketBoard.tsx';
import { OwnForecastDialog } from './OwnForecastDialog.tsx';
import { Rationales } from './Rationales.tsx';
import { Revisions, Rule } from './Rule.tsx';
import { defaultRound, forecastsIn } from './round.ts';
import { SyncButton, SyncNotice } from './Sync.tsx';
import { Timeline } from './Timeline.tsx';
import { Trail } from './Trail.tsx';

function About({ event }: { event: EventDetail }): ReactElement {
  return (
    <span className="row wrap event-about">
      <StatusBadge status={event.status} />
      {event.category && <span>{event.category}</span>}
      <OutsideLink url={event.url}>{event.venue}</OutsideLink>
      {event.close && (
        <span>
          {event.status === 'open' ? 'Closes' : 'Closed'} <Time at={event.close} />
        </span>
      )}
    </span>
  );
}

function Event({ event }: { event: EventDetail }): ReactElement {
  const [dialog, setDialog] = useState<'ask' | 'own' | 'changes'>();
  const [tab, setTab] = useState('reasoning');
  const [chosenRound, setChosenRound] = useState<string>();
  const [focus, setFocus] = useState<{ forecast: string }>();
  const reveal = useMutation(api.events.reveal.mutationOptions());
  const round = event.rounds.find(({ id }) => id === chosenRound) ?? defaultRound(event);
  const forecasts = forecastsIn(event, round);
  const sources = event.contexts.find(({ id }) => id === round?.context)?.sources.length ?? 0;
  const isReadOnly = useOpenedBundle() !== null;
  const lastRevision = event.revisions.at(-1);

  function openForecast(id: string): void {
    setChosenRound(event.forecasts.find((forecast) => forecast.id === id)?.round);
    setTab('reasoning');
    setFocus({ forecast: id });
  }

  function closeDialog(): void {
    setDialog(undefined);
    setChosenRound(undefined);
  }

  return (
    <Page
      title={event.title}
      about={<About event={event} />}
      actions={
        !isReadOnly && (
          <>
            <SyncButton event={event} />
            <DisputeButton event={event} />
            <Button icon={PencilLine} onPress={() => setDialog('own')}>
              Your forecast
            </Button>
            <Button look="primary" icon={Sparkles} onPress={() => setDialog('ask')}>
              Ask models
            </Button>
          </>
        )
      }
    >
      <SyncNotice event={event} />
      <ConflictNotice event={event.key} />
      {event.hidden && (
        <Notice
          tone="accent"
          action={
            <Button icon={Eye} onPress={() => reveal.mutate({ event: event.key })}>
              Reveal
            </Button>
          }
        >
          Prices and models are hidden. A forecast that you save before revealing them is marked blind.
        </Notice>
      )}
      {lastRevision && (
        <Notice tone="warn" action={<Button onPress={() => setDialog('changes')}>Show the difference</Button>}>
          This event was changed after it was first recorded, most recently on <Time at={lastRevision.recordedAt} />.
        </Notice>
      )}
      <EventRuns event={event.key} />
      <MarketBoard
        event={event}
        round={round}
        forecasts={forecasts}
        onRound={setChosenRound}
        onForecast={openForecast}
      />
      <div className="side-by-side">
        <Timeline event={event} onRound={setChosenRound} onForecast={openForecast} />
        {event.status === 'resolved' && event.forecasts.length > 0 && <EventScores event={event.key} />}
      </div>
      <Tabs
        label="About this event"
        selected={tab}
        onChange={setTab}
        tabs={[
          { id: 'reasoning', title: 'Reasoning', content: <Rationales event={event} round={round} focus={focus} /> },
          {
            id: 'sources',
            title: sources > 0 ? `Sources (${sources})` : 'Sources',
            content: <SourcesPanel event={event} round={round} />,
          },
          { id: 'rule', title: 'Rule', content: <Rule event={event} /> },
          { id: 'trail', title: 'Audit trail', content: <Trail event={event} /> },
        ]}
      />
      {dialog === 'changes' && (
        <Dialog wide title="What changed" onClose={() => setDialog(undefined)}>
          <Revisions event={event} />
        </Dialog>
      )}
      {dialog === 'ask' && <AskDialog events={[event.key]} onClose={closeDialog} />}
      {dialog === 'own' && <OwnForecastDialog event={event} onClose={closeDialog} />}
    </Page>
  );
}

export function EventScreen({ eventKey }: { eventKey: string }): ReactElement {
  const baseline = useFilters(({ scores }) => scores.baseline);
  const query = useQuery(
    api.events.get.queryOptions({ input: { event: eventKey, baseline }, placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={query} what="the event">
      {(event) => <Event event={event} />}
    </Loaded>
  );
}
