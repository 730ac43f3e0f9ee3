import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { everyVenue } from '../../../../shared/venues/index.ts';
import { Button } from '../../../components/Button.tsx';
import { DemoNotice } from '../../../components/DemoNotice.tsx';
import { Explain } from '../../../components/Explain.tsx';
import { Checkbox, TextField } from '../../../components/Fields.tsx';
import { PromptDialog } from '../../../components/FormDialog.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { api, useWorkspace } from '../../../state/api.ts';
import { openEvent, trackLink, useTrack } from './tracking.ts';

const BLIND_MODE =
  'Hides the prices and forecasts of open events until you reveal them, so that your own forecast counts as blind. It cannot hide what you have already seen.';

export function LinkBox(): ReactElement {
  const [link, setLink] = useState('');
  const track = useTrack({ showsOwnError: true });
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

export function LinkDialog({ onClose }: { onClose: () => void }): ReactElement {
  const field = { label: 'Link to an event', hint: `From ${everyVenue('disjunction')}`, maxLength: 2000 };
  return (
    <PromptDialog
      title="Track an event"
      label="Track and open"
      field={field}
      onSubmit={trackLink}
      onDone={openEvent}
      onClose={onClose}
    >
      <DemoNotice />
    </PromptDialog>
  );
}
