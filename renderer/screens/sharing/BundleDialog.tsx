import { BookOpen } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { BundleRequest, BundleVerification, MergeReport } from '../../../shared/contract/bundles.ts';
import { messageOf } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/format.ts';
import { parseCheckpoints } from '../../../shared/model/checkpoint.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { TextArea } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';
import { ProgressBar } from '../../components/States.tsx';
import { client } from '../../state/api.ts';
import { useLongWork } from '../../state/long-work.ts';
import { go, type Route } from '../../state/navigation.ts';
import { toast, toastError } from '../../state/toasts.ts';
import { openWorkspace, showOpenWorkspace } from '../../state/watch.ts';
import { cancelFiles, nextFile } from '../import/queue.ts';
import { addsNothing, MergePreview } from './MergePreview.tsx';
import { fileNameOf } from './parts.tsx';
import { Verification } from './Verification.tsx';

function OwnCheckpoint({ isBusy, onMatch }: { isBusy: boolean; onMatch: (texts: string[]) => void }): ReactElement {
  const [text, setText] = useState('');
  const [fault, setFault] = useState<string>();
  function match(): void {
    try {
      const isGiven = text.trim() !== '';
      if (isGiven) parseCheckpoints(text);
      setFault(undefined);
      onMatch(isGiven ? [text] : []);
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  return (
    <>
      <div className="row">
        <div className="grow">
          <TextArea
            label="A checkpoint that you hold"
            layout="hidden"
            isCode
            rows={2}
            placeholder="Paste any checkpoints that the signer sent you earlier"
            value={text}
            onChange={setText}
          />
        </div>
        <Button isDisabled={isBusy} onPress={match}>
          Match
        </Button>
      </div>
      {fault && <Notice tone="bad">{fault}</Notice>}
    </>
  );
}

async function finishMerge({ counts, conflicts, verification }: MergeReport): Promise<void> {
  nextFile();
  if (await client.bundles.opened()) await openWorkspace({ place: 'own' });
  const route: Route = conflicts.length > 0 ? { screen: 'sharing', tab: 'conflicts' } : { screen: 'events' };
  go(route);
  toast(`Merged ${verification.file}: ${countOf(counts?.forecasts.added ?? 0, 'new forecast')}.`);
}

async function finishOpening(): Promise<void> {
  cancelFiles();
  await showOpenWorkspace();
  go({ screen: 'leaderboard' });
}

/** Verifies a bundle, then opens or merges it. Nothing of the bundle is ever shown as HTML. */
export function BundleDialog({ path }: { path: string }): ReactElement {
  const [request, setRequest] = useState<BundleRequest>({ path });
  const [verification, setVerification] = useState<BundleVerification>();
  const verify = useLongWork(client.bundles.verify, setVerification);
  const open = useLongWork(client.bundles.open, (result) =>
    result.ok ? void finishOpening().catch(toastError) : setVerification(result),
  );
  const preview = useLongWork(client.bundles.previewMerge, (result) => setVerification(result.verification));
  const merge = useLongWork(client.bundles.merge, (result) =>
    result.merged ? void finishMerge(result).catch(toastError) : setVerification(result.verification),
  );
  const startVerifying = useEffectEvent((held: BundleRequest) => verify.start(held));
  useEffect(() => startVerifying(request), [request]);

  const works = [merge, preview, open, verify];
  const busy = works.find(({ isRunning }) => isRunning);
  const isReady = !busy && verify.result !== undefined && verification?.ok === true;
  const report = verification?.ok ? preview.result : undefined;
  const counts = report?.counts;
  return (
    <Dialog
      wide
      title={`${counts ? 'Merge' : 'Verify'} ${fileNameOf(path)}`}
      onClose={cancelFiles}
      error={works.find(({ error }) => error)?.error}
      aside={
        <>
          <Button icon={BookOpen} isDisabled={!isReady} onPress={() => open.start(request)}>
            Open read-only
          </Button>
          {busy && (
            <div className="grow">
              <ProgressBar progress={busy.progress} />
            </div>
          )}
        </>
      }
      submit={
        counts
          ? { label: 'Merge', isDisabled: !isReady || addsNothing(counts), onSubmit: () => merge.start(request) }
          : { label: 'Preview merge', isDisabled: !isReady, onSubmit: () => preview.start(request) }
      }
    >
      {!verification && (
        <p className="muted">
          {verify.error
            ? 'Nothing was imported.'
            : 'Checking the bundle, offline. Nothing is recorded until you merge it.'}
        </p>
      )}
      {counts && <MergePreview counts={counts} report={report} />}
      {verification && !counts && (
        <Verification verification={verification}>
          <OwnCheckpoint isBusy={busy !== undefined} onMatch={(checkpoints) => setRequest({ path, checkpoints })} />
        </Verification>
      )}
    </Dialog>
  );
}
