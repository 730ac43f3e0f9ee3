import { useQuery } from '@tanstack/react-query';
import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Arena, RoundPlan } from '../../../shared/contract/arenas.ts';
import { countOf, formatCount, formatUsd } from '../../../shared/model/format.ts';
import { arenaState } from '../../../shared/presentation/run-words.ts';
import { Badge, Explain } from '../../components/Badge.tsx';
import { ActionButton, Button, IconButton } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { FormDialog } from '../../components/Form.tsx';
import { Card, Fact, Facts, Tabs } from '../../components/Layout.tsx';
import { Notice, Notices, Query } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { venueName } from '../../components/venues.ts';
import { api, client } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';
import { ArenaDialog } from './ArenaDialog.tsx';
import { ActivityTable, EventsTable, NextRound } from './ArenaTables.tsx';
import { Standings } from './Standings.tsx';

const SPEND =
  'Model calls and search fees in this UTC day. A call in flight, or of unknown usage, counts at its worst case.';

const BADGES = {
  on: <Badge tone="good">On</Badge>,
  paused: <Badge tone="warn">Paused</Badge>,
  'budget spent': <Badge tone="warn">Budget spent</Badge>,
  'needs attention': <Badge tone="bad">Needs attention</Badge>,
};

function planInWords(rounds: RoundPlan): string {
  return rounds.kind === 'halfway'
    ? `Halfway to the end, down to ${rounds.minGapHours} h`
    : `${rounds.hoursBefore.join(', ')} h before the end`;
}

function Summary({ arena }: { arena: Arena }): ReactElement {
  const { settings, spentTodayUsd } = arena;
  const { venues, templates, query, categories, dailyBudgetUsd } = settings;
  const hasVenues = venues.length > 0;
  const filters = [query && `“${query}”`, ...categories, `ending within ${countOf(settings.maxDaysToEnd, 'day')}`];
  const known = useQuery(api.challenges.templates.queryOptions({ enabled: templates.length > 0 })).data;
  const challenges = [
    ...(settings.challenges ? ['Every open one'] : []),
    ...templates.map((id) => known?.find((one) => one.id === id)?.name ?? id),
  ];
  return (
    <div className="columns">
      <Facts>
        <Fact name="Spent today">
          <span className="row numeric">
            <Explain text={SPEND}>
              <span className="nowrap">{`${formatUsd(spentTodayUsd)} of ${formatUsd(dailyBudgetUsd)}`}</span>
            </Explain>
            <progress
              aria-label="Budget spent today"
              value={spentTodayUsd}
              max={dailyBudgetUsd || 1}
              style={{ maxWidth: 140 }}
            />
          </span>
        </Fact>
        <Fact name="Kept for challenges">
          {arena.keptForChallengesUsd > 0 && formatUsd(arena.keptForChallengesUsd)}
        </Fact>
        <Fact name="Added today">
          {hasVenues && `${formatCount(arena.addedToday)} of ${countOf(settings.eventsPerDay, 'event')}`}
        </Fact>
        <Fact name="Next round">
          <NextRound at={arena.nextRoundAt} />
        </Fact>
        <Fact name="So far">{`${countOf(arena.forecasts, 'forecast')} in ${countOf(arena.rounds, 'round')}`}</Fact>
      </Facts>
      <Facts>
        <Fact name="Forecasters">
          <span className="row wrap" style={{ gap: '2px 14px' }}>
            {settings.forecasters.map((name) => (
              <Forecaster key={name} name={name} />
            ))}
          </span>
        </Fact>
        <Fact name="Events">
          {hasVenues && `${venues.map(venueName).join(', ')}: ${filters.filter(Boolean).join(', ')}`}
        </Fact>
        <Fact name="Rounds">{hasVenues && planInWords(settings.rounds)}</Fact>
        <Fact name="Challenges">{challenges.length > 0 && challenges.join(', ')}</Fact>
        <Fact name="News">{settings.gatherNews ? 'Gathered for each round' : 'None'}</Fact>
        <Fact name="Publishes to">
          {settings.publish && <span style={{ overflowWrap: 'anywhere' }}>{settings.publish.directory}</span>}
        </Fact>
      </Facts>
    </div>
  );
}

export function ArenaDetail({ arena }: { arena: Arena }): ReactElement {
  const { name, paused, problems, warnings, budgetSpentUntil } = arena;
  const [tab, setTab] = useState('events');
  const removal = (
    <FormDialog title={`Remove ${name}?`} label="Remove" onSubmit={() => client.arenas.remove({ name })}>
      <p>
        Its settings and activity go. Its forecasts stay in the ledger, and its events stay tracked until they resolve.
      </p>
    </FormDialog>
  );
  const actions = (
    <>
      <ActionButton icon={paused ? Play : Pause} act={() => client.arenas.setPaused({ name, paused: !paused })}>
        {paused ? 'Resume' : 'Pause'}
      </ActionButton>
      <Button writes icon={Pencil} onPress={() => showDialog(<ArenaDialog arena={arena} />)}>
        Edit
      </Button>
      <IconButton writes icon={Trash2} label="Remove arena" onPress={() => showDialog(removal)} />
    </>
  );
  return (
    <>
      <Card title={name} about={BADGES[arenaState(arena)]} actions={actions}>
        <Summary arena={arena} />
        <Notices tone="bad" texts={problems} />
        <Notices tone="warn" texts={warnings} />
        {budgetSpentUntil && !paused && (
          <Notice tone="warn">
            Today’s budget covers no more calls. Rounds wait until <Time at={budgetSpentUntil} />, or until you raise
            it.
          </Notice>
        )}
      </Card>
      <Query of={api.arenas.get.queryOptions({ input: { name } })} what="the arena">
        {({ events, activity }) => {
          const faults = activity.filter(({ kind }) => kind === 'fault').length;
          const title = faults > 0 ? `Activity (${countOf(faults, 'fault')})` : 'Activity';
          const table = <EventsTable events={events} paused={paused} />;
          const tabs = [
            { id: 'events', title: 'Events', count: events.length, content: table },
            { id: 'standings', title: 'Standings', content: <Standings name={name} /> },
            { id: 'activity', title, content: <ActivityTable activity={activity} /> },
          ];
          return <Tabs label={name} selected={tab} onChange={setTab} tabs={tabs} />;
        }}
      </Query>
    </>
  );
}
