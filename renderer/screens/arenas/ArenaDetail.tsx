import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Arena, ArenaSettings } from '../../../shared/contract/arenas.ts';
import { countOf, formatCount, formatUsd } from '../../../shared/model/format.ts';
import { Badge, Explain } from '../../components/Badge.tsx';
import { Button, IconButton } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { FormDialog } from '../../components/Form.tsx';
import { Card, Facts } from '../../components/Layout.tsx';
import { Notice, Notices } from '../../components/Notice.tsx';
import { Loaded } from '../../components/States.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { Time } from '../../components/Time.tsx';
import { venueName } from '../../components/venues.ts';
import { api, client } from '../../state/api.ts';
import { ActivityTable, EventsTable, NextRound } from './ArenaTables.tsx';

const SPEND =
  'Model calls in this UTC day, those for research included. A call in flight, or of unknown usage, counts at its worst case. What a paid search service charges is not counted.';

function planInWords({ rounds, gatherNews }: ArenaSettings): string {
  const when =
    rounds.kind === 'halfway'
      ? `Halfway to the end, down to ${rounds.minGapHours} h`
      : `${rounds.hoursBefore.join(', ')} h before the end`;
  return `${when}, ${gatherNews ? 'with' : 'without'} news`;
}

function Summary({ arena }: { arena: Arena }): ReactElement {
  const { settings, spentTodayUsd } = arena;
  const filters = [settings.query && `“${settings.query}”`, settings.categories.join(', ')].filter(Boolean);
  const spend = (
    <span className="row numeric">
      <Explain text={SPEND}>
        <span className="nowrap">
          {formatUsd(spentTodayUsd)} of {formatUsd(settings.dailyBudgetUsd)}
        </span>
      </Explain>
      <progress
        aria-label="Budget spent today"
        value={spentTodayUsd}
        max={settings.dailyBudgetUsd || 1}
        style={{ maxWidth: 140 }}
      />
    </span>
  );
  return (
    <div className="columns">
      <Facts
        items={[
          ['Spent today', spend],
          ['Added today', `${formatCount(arena.addedToday)} of ${countOf(settings.eventsPerDay, 'event')}`],
          ['Next round', <NextRound key="next" at={arena.nextRoundAt} />],
          ['So far', `${countOf(arena.forecasts, 'forecast')} in ${countOf(arena.rounds, 'round')}`],
        ]}
      />
      <Facts
        items={[
          [
            'Forecasters',
            <span key="all" className="row wrap" style={{ gap: '2px 14px' }}>
              {settings.forecasters.map((name) => (
                <Forecaster key={name} name={name} />
              ))}
            </span>,
          ],
          ['Venues', settings.venues.map(venueName).join(', ')],
          [
            'Events',
            [...filters, `ending within ${countOf(settings.maxDaysToEnd, 'day')}`]
              .join(', ')
              .replace(/^ending/, 'Ending'),
          ],
          ['Rounds', planInWords(settings)],
        ]}
      />
    </div>
  );
}

function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }): ReactElement {
  return (
    <FormDialog
      title={`Remove ${name}?`}
      label="Remove"
      onSubmit={() => client.arenas.remove({ name })}
      onClose={onClose}
    >
      <p>
        Its settings and activity go. Its forecasts stay in the ledger, and its events stay tracked until they resolve.
      </p>
    </FormDialog>
  );
}

export function ArenaDetail({ arena, onEdit }: { arena: Arena; onEdit: () => void }): ReactElement {
  const { name, paused, problems, budgetSpentUntil } = arena;
  const [tab, setTab] = useState('events');
  const [isRemoving, setIsRemoving] = useState(false);
  const detail = useQuery(api.arenas.get.queryOptions({ input: { name } }));
  const setPaused = useMutation(api.arenas.setPaused.mutationOptions());
  const actions = (
    <>
      <Button writes icon={paused ? Play : Pause} onPress={() => setPaused.mutate({ name, paused: !paused })}>
        {paused ? 'Resume' : 'Pause'}
      </Button>
      <Button writes icon={Pencil} onPress={onEdit}>
        Edit
      </Button>
      <IconButton writes icon={Trash2} label="Remove arena" onPress={() => setIsRemoving(true)} />
    </>
  );
  return (
    <>
      <Card
        title={name}
        about={paused ? <Badge tone="warn">Paused</Badge> : <Badge tone="good">On</Badge>}
        actions={actions}
      >
        <Summary arena={arena} />
        <Notices tone="bad" texts={problems} />
        {budgetSpentUntil && !paused && (
          <Notice tone="warn">
            Today’s budget covers no more calls. Rounds wait until <Time at={budgetSpentUntil} />, or until you raise
            it.
          </Notice>
        )}
      </Card>
      <Loaded query={detail} what="the arena">
        {({ events, activity }) => {
          const faults = activity.filter(({ kind }) => kind === 'fault').length;
          const tabs = [
            {
              id: 'events',
              title: `Events (${formatCount(events.length)})`,
              content: <EventsTable events={events} paused={paused} />,
            },
            {
              id: 'activity',
              title: faults > 0 ? `Activity (${countOf(faults, 'fault')})` : 'Activity',
              content: <ActivityTable activity={activity} />,
            },
          ];
          return <Tabs label={name} selected={tab} onChange={setTab} tabs={tabs} />;
        }}
      </Loaded>
      {isRemoving && <RemoveDialog name={name} onClose={() => setIsRemoving(false)} />}
    </>
  );
}
