import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { ImportOptions, ImportReport } from '../../../../shared/contract/imports.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { Button } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { ProgressBar } from '../../../components/States.tsx';
import { client } from '../../../state/api.ts';
import { useLongWork } from '../../../state/long-work.ts';
import { go } from '../../../state/navigation.ts';
import { useOverlays } from '../../../state/overlays.ts';
import { useDebounced } from '../../../state/use-debounced.ts';
import { ImportNotes } from './ImportNotes.tsx';
import { ImportOptionsForm } from './ImportOptionsForm.tsx';
import { ImportSummary } from './ImportSummary.tsx';
import { cancelFiles, finishFile, nextFile, postpone } from '../../../state/import-queue.ts';

export function ImportDialog({ path }: { path: string }): ReactElement {
  const [options, setOptions] = useState<ImportOptions>({});
  const previewed = useDebounced(options, 300);
  const [report, setReport] = useState<ImportReport>();
  const preview = useLongWork(client.imports.preview, (result) => {
    if (!result.waitsFor || !postpone(path)) setReport(result);
  });
  const waiting = useOverlays(({ importQueue }) => importQueue.length - 1);
  const run = useLongWork(client.imports.run, (result) => {
    if (!result.imported) return setReport(result);
    finishFile(result);
    go({ screen: 'events' });
  });
  const startPreview = useEffectEvent(() => preview.start({ path, options: previewed }));
  useEffect(() => startPreview(), [path, previewed]);

  const isReady = preview.result !== undefined && options === previewed && !run.isRunning && report?.problemCount === 0;
  const busy = [run, preview].find(({ isRunning }) => isRunning);
  return (
    <Dialog
      wide
      title={`Import ${path.split(/[\\/]/).at(-1)}`}
      onClose={cancelFiles}
      error={run.error ?? preview.error}
      aside={
        <>
          {waiting > 0 && (
            <>
              <Button isDisabled={run.isRunning} onPress={nextFile}>
                Skip this file
              </Button>
              <span className="muted nowrap">{countOf(waiting, 'more file')} to come</span>
            </>
          )}
          {busy && (
            <div className="grow">
              <ProgressBar progress={busy.progress} />
            </div>
          )}
        </>
      }
      submit={{
        label: 'Import',
        isDisabled: !isReady || report.counts.newEntries === 0,
        onSubmit: () => run.start({ path, options }),
      }}
    >
      {!report && !preview.error && (
        <p className="muted">Reading the file. Nothing is recorded until you choose Import.</p>
      )}
      {report && (
        <>
          <ImportNotes
            tone="bad"
            title="Nothing can be imported until this is settled"
            notes={report.problems}
            count={report.problemCount}
          />
          {isReady && report.counts.newEntries === 0 && (
            <Notice>This workspace already holds everything in this file.</Notice>
          )}
          {report.counts.events.total > 0 && <ImportSummary report={report} />}
          <ImportNotes
            tone="warn"
            title={countOf(report.warningCount, 'warning')}
            notes={report.warnings}
            count={report.warningCount}
          />
          <ImportOptionsForm report={report} options={options} onChange={setOptions} />
        </>
      )}
    </Dialog>
  );
}
