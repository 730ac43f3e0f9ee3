import { DatabaseBackup } from 'lucide-react';
import type { ReactElement } from 'react';
import { countOf } from '../../../shared/model/format.ts';
import { Button } from '../../components/Button.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { ProgressBar } from '../../components/States.tsx';
import { client } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { useLongWork } from '../../state/long-work.ts';
import { toastError } from '../../state/toasts.ts';

export function BackupCard(): ReactElement {
  const work = useLongWork(client.backup.make);
  const start = async (): Promise<void> => {
    const inside = await desktop?.chooseFolder();
    if (inside !== null) work.start({ inside });
  };
  return (
    <Card
      title="Backup"
      actions={
        <Button
          command="backUp"
          icon={DatabaseBackup}
          isDisabled={work.isRunning}
          onPress={() => void start().catch(toastError)}
        >
          Back up
        </Button>
      }
    >
      <p className="muted text-block">
        Copies the ledger and your signing key into a new folder, and verifies the copy. Work goes on meanwhile. To
        restore it, open that folder as a workspace. Keep it private: whoever has the key can sign as you.
      </p>
      {work.isRunning && <ProgressBar progress={work.progress} />}
      {work.error && <Notice tone="bad">{work.error.message}</Notice>}
      {work.result && (
        <>
          <Notice tone="good">Copied and verified {countOf(work.result.entries, 'entry', 'entries')}.</Notice>
          <Facts>
            <Fact name="Folder">
              <code>{work.result.directory}</code>
            </Fact>
          </Facts>
        </>
      )}
    </Card>
  );
}
