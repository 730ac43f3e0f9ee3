import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Listing, SyncError, SyncResult, VenueStatus } from '../../../../shared/contract/markets.ts';
import { everyVenue } from '../../../../shared/venues/index.ts';
import { Badge, Explain } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Checkbox, TextField } from '../../../components/Fields.tsx';
import { InlineForm, PromptDialog } from '../../../components/Form.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { DemoNotice, Notice } from '../../../components/Notice.tsx';
import { formatMoment, Time } from '../../../components/Time.tsx';
import { api, client, useWorkspace } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { toast } from '../../../state/toasts.ts';

export const FAILURES: Record<SyncError['failure'], string> = {
  outage: 'Outage',
  refusal: 'Refused',
  miss: 'Not found',
  unreadable: 'Unreadable',
};

export function Ends({ scheduledClose, expectedEnd }: Pick<Listing, 'scheduledClose' | 'expectedEnd'>): ReactElement {
  if (expectedEnd === null) return <Time at={scheduledClose} />;
  return (
    <Explain text={`When the venue expects the answer. On paper it closes at ${formatMoment(scheduledClose)}.`}>
      <Time at={expectedEnd} />
    </Explain>
  );
}

/** Tracks what a link or key names. */
export async function trackLink(link: string): Promise<SyncResult> {
  const result = await client.markets.track({ link });
  for (const warning of result.warnings) toast(warning);
  return result;
}

function openEvent({ event }: { event: string }): void {
  go({ screen: 'event', id: event });
}

const BLIND_MODE =
  'Hides the prices and forecasts of open events until you reveal them, so that your own forecast counts as blind. It cannot hide what you have already seen.';

function LinkBox(): ReactElement {
  const [link, setLink] = useState('');
  const track = useMutation({ meta: { showsOwnError: true }, mutationFn: trackLink });
  const setBlindMode = useMutation(api.workspace.setBlindMode.mutationOptions());
  const isBlind = useWorkspace()?.blindMode ?? false;
  const isReady = link.trim() !== '' && !track.isPending && !setBlindMode.isPending;
  return (
    <InlineForm className="stack" act={() => isReady && track.mutate(link, { onSuccess: openEvent })}>
      <div className="row">
        <TextField
          label="Link to an event"
          layout="fill"
          placeholder={`Paste a link from ${everyVenue('disjunction')}`}
          maxLength={2000}
          value={link}
          onChange={setLink}
        />
        <Button writes look="primary" type="submit" isDisabled={!isReady}>
          {track.isPending ? 'Looking it up…' : 'Track and open'}
        </Button>
        <Checkbox writes checked={isBlind} onChange={(on) => setBlindMode.mutate({ on })}>
          <Explain text={BLIND_MODE}>Blind mode</Explain>
        </Checkbox>
      </div>
      {track.error && <Notice tone="bad">{track.error.message}</Notice>}
    </InlineForm>
  );
}

export function LinkDialog(): ReactElement {
  const field = { label: 'Link to an event', hint: `From ${everyVenue('disjunction')}`, maxLength: 2000 };
  return (
    <PromptDialog title="Track an event" label="Track and open" field={field} onSubmit={trackLink} onDone={openEvent}>
      <DemoNotice />
    </PromptDialog>
  );
}

function Health({ name, failing, lastError, lastSuccessAt }: VenueStatus): ReactElement {
  if (failing && lastError) {
    return (
      <Badge tone="bad" explain={`${formatMoment(lastError.at)}: ${lastError.message}`}>
        {name}: {FAILURES[lastError.failure].toLowerCase()}
      </Badge>
    );
  }
  if (lastSuccessAt === null) return <Badge explain="Reckoner has not contacted it yet.">{name}: not asked</Badge>;
  return (
    <Badge tone="good" explain="It answered the last time that it was asked.">
      {name}: answering
    </Badge>
  );
}

/** What stands above a venue's list and above the tracked events. */
export function Markets({ children }: { children: ReactNode }): ReactElement {
  const venues = useQuery(api.markets.venues.queryOptions());
  const health = (
    <div className="row wrap" role="group" aria-label="Venue health">
      {venues.data?.map((venue) => (
        <Health key={venue.venue} {...venue} />
      ))}
    </div>
  );
  return (
    <Panel about="Track a live event to freeze its rule and forecast it." actions={health}>
      <DemoNotice />
      <LinkBox />
      {children}
    </Panel>
  );
}
