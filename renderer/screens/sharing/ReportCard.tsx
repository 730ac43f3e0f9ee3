import { FileText, type LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { countOf, formatBytes } from '../../../shared/model/format.ts';
import { Button } from '../../components/Button.tsx';
import { PromptDialog } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Notice, Spinner } from '../../components/States.tsx';
import { client } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { useChange } from '../../state/long-work.ts';
import { toastError } from '../../state/toasts.ts';
import { Sentences, suggestedName } from './parts.tsx';

interface Props {
  label: string;
  icon: LucideIcon;
  look?: 'primary';
  isDisabled: boolean;
  /** The name to suggest. */
  fileName: string;
  isFolder?: boolean;
  onPath: (path: string) => void;
}

/** Asks where to write a file or a folder: in the native dialog, or in a browser by its path. */
export function SaveButton({ label, fileName, isFolder = false, onPath, ...button }: Props): ReactElement {
  const [isTyping, setTyping] = useState(false);
  async function ask(): Promise<void> {
    if (!desktop) return setTyping(true);
    const path = await (isFolder ? desktop.chooseFolder(label) : desktop.chooseSavePath(fileName));
    if (path !== null) onPath(path);
  }
  return (
    <>
      <Button {...button} onPress={() => void ask().catch(toastError)}>
        {label}…
      </Button>
      {isTyping && (
        <PromptDialog
          title={label}
          label="Save"
          field={{
            label: 'Path',
            hint: `On the computer that runs Reckoner. ${isFolder ? 'The folder is made if need be' : 'A file of that name is replaced'}.`,
          }}
          initial={fileName}
          onSubmit={(path) => Promise.resolve(path)}
          onDone={onPath}
          onClose={() => setTyping(false)}
        />
      )}
    </>
  );
}

interface ReportProps {
  title: string;
  settings: ScoreSettings;
  withoutNotes?: boolean;
  /** Says what the page is. */
  children: ReactNode;
}

export function ReportCard({ title, settings, withoutNotes, children }: ReportProps): ReactElement {
  const write = useChange(client.reports.write);
  const actions = (
    <>
      {write.isPending && <Spinner />}
      <SaveButton
        label="Save report"
        icon={FileText}
        isDisabled={write.isPending}
        fileName={suggestedName('.html')}
        onPath={(path) => write.mutate({ path, settings, withoutNotes })}
      />
    </>
  );
  return (
    <Card title={title} actions={actions}>
      <p className="muted text-block">{children}</p>
      {write.error && <Notice tone="bad">{write.error.message}</Notice>}
      {write.data && (
        <>
          <Notice tone="good">
            Wrote {write.data.path} ({formatBytes(write.data.bytes)}), with {countOf(write.data.events, 'event')}.
          </Notice>
          <Sentences lines={write.data.omissions} />
        </>
      )}
    </Card>
  );
}
