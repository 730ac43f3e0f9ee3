import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { SyncResult } from '../../../../shared/contract/markets.ts';
import { everyVenue } from '../../../../shared/venues/index.ts';
import { Explain } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Checkbox, TextField } from '../../../components/Fields.tsx';
import { PromptDialog } from '../../../components/Form.tsx';
import { DemoNotice, Notice } from '../../../components/Notice.tsx';
import { api, client, useWorkspace } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { toast } from '../../../state/toasts.ts';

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

export function LinkBox(): ReactElement {
  const [link, setLink] = useState('');
  const track = useMutation({ meta: { showsOwnError: true }, mutationFn: trackLink });
  const setBlindMode = useMutation(api.workspace.setBlindMode.mutationOptions());
  const isBlind = useWorkspace()?.blindMode ?? false;
  const isReady = link.trim() !== '' && !track.isPending && !setBlindMode.isPending;
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) track.mutate(link, { onSuccess: openEvent });
      }}
    >
      <div className="row">
        <div className="grow">
          <TextField
            label="Link to an event"
            layout="hidden"
            placeholder={`Paste a link from ${everyVenue('disjunction')}`}
            maxLength={2000}
            value={link}
            onChange={setLink}
          />
        </div>
        <Button writes look="primary" type="submit" isDisabled={!isReady}>
          {track.isPending ? 'Looking it up…' : 'Track and open'}
        </Button>
        <Checkbox writes checked={isBlind} onChange={(on) => setBlindMode.mutate({ on })}>
          <Explain text={BLIND_MODE}>Blind mode</Explain>
        </Checkbox>
      </div>
      {track.error && <Notice tone="bad">{track.error.message}</Notice>}
    </form>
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
