import { ClipboardCopy, DatabaseBackup, FileText, FlaskConical, FolderOpen, ShieldCheck, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Verification } from '../../../shared/contract/workspace.ts';
import { countOf } from '../../../shared/model/format.ts';
import { changedOutcomesInWords } from '../../../shared/presentation/bundle-words.ts';
import { Button } from '../../components/Button.tsx';
import { binder, choicesOf, Segmented } from '../../components/Fields.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { Notice, Notices, ProgressBar, WorkStatus } from '../../components/States.tsx';
import { client, useWorkspace } from '../../state/api.ts';
import { run } from '../../state/commands.ts';
import { desktop } from '../../state/host.ts';
import { useLongWork } from '../../state/long-work.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toastError } from '../../state/toasts.ts';

function Verdict({ result }: { result: Verification }): ReactElement {
  if (!result.ok) return <Notices tone="bad" texts={result.problems.map(({ message }) => message)} />;
  return (
    <>
      <Notice tone="good">
        The ledger verifies: {countOf(result.entries, 'entry', 'entries')}, {countOf(result.blobs, 'stored text')} and
        all projections.
      </Notice>
      <Facts>
        <Fact name="Root">
          <code>{result.root}</code>
        </Fact>
        <Fact name="Outcomes">{changedOutcomesInWords(result.changedOutcomes).join(' ')}</Fact>
      </Facts>
    </>
  );
}

function LedgerCard(): ReactElement {
  const work = useLongWork('Verifying the ledger', (action: 'verify' | 'rebuild', options) =>
    client.workspace[action](undefined, options),
  );
  const canRebuild = work.result?.problems.some(({ part }) => part === 'projections');
  const actions = (
    <>
      {canRebuild && (
        <Button writes icon={Wrench} onPress={() => work.start('rebuild')}>
          Rebuild the projections
        </Button>
      )}
      <Button
        command="verifyLedger"
        icon={ShieldCheck}
        isDisabled={work.isRunning}
        onPress={() => work.start('verify')}
      >
        Verify
      </Button>
    </>
  );
  return (
    <Card title="Ledger" actions={actions}>
      <p className="muted text-block">
        Verifying checks every hash, then replays the entries to check the tables that scores are read from. An owner
        could rebuild a ledger whole, so it is tamper-evident only against a root that someone else holds.
      </p>
      <WorkStatus work={work} />
      {work.result && <Verdict result={work.result} />}
    </Card>
  );
}

function BackupCard(): ReactElement {
  const work = useLongWork('Backing up', client.backup.make);
  const start = async (): Promise<void> => {
    const inside = await desktop?.chooseFolder();
    if (inside !== null) work.start({ inside });
  };
  const actions = (
    <Button
      command="backUp"
      icon={DatabaseBackup}
      isDisabled={work.isRunning}
      onPress={() => void start().catch(toastError)}
    >
      Back up
    </Button>
  );
  return (
    <Card title="Backup" actions={actions}>
      <p className="muted text-block">
        Copies the ledger, the archive and your signing key into a new folder, and verifies the copy. Work goes on
        meanwhile. To restore it, open that folder as a workspace. Keep it private: whoever has the key can sign as you.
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

const THEMES = choicesOf({ system: 'System', light: 'Light', dark: 'Dark' });

function DiagnosticsCard(): ReactElement {
  const actions = (
    <>
      {desktop && (
        <Button icon={FileText} command="showLog" onPress={() => run('showLog')}>
          Show the log file
        </Button>
      )}
      <Button icon={ClipboardCopy} command="copyDiagnostics" onPress={() => run('copyDiagnostics')}>
        Copy diagnostics
      </Button>
    </>
  );
  return (
    <Card title="Diagnostics" actions={actions}>
      <p className="muted text-block">
        For a bug report: versions, counts, and where in Reckoner’s code the latest faults were. They hold no key,
        title, message or path, and nothing is sent anywhere.
      </p>
    </Card>
  );
}

export function WorkspaceSettings(): ReactElement {
  const workspace = useWorkspace();
  const bind = binder(usePreferences(), (changes) => usePreferences.setState(changes));
  return (
    <>
      <Card
        title="Workspace"
        actions={
          <>
            {!workspace?.isDemo && (
              <Button icon={FlaskConical} onPress={() => run('openDemo')}>
                Open the demo
              </Button>
            )}
            {desktop && (
              <Button icon={FolderOpen} onPress={() => run('openWorkspace')}>
                Open or create another
              </Button>
            )}
          </>
        }
      >
        {workspace && (
          <Facts>
            <Fact name="Folder">{!workspace.isBundle && <code>{workspace.directory}</code>}</Fact>
            <Fact name="Holds">
              {countOf(workspace.events, 'event')} and {countOf(workspace.forecasts, 'forecast')}, in{' '}
              {countOf(workspace.entries, 'entry', 'entries')}
            </Fact>
            <Fact name="Public key">
              <code>{workspace.author}</code>
            </Fact>
          </Facts>
        )}
      </Card>
      <LedgerCard />
      {!workspace?.isBundle && <BackupCard />}
      <Card flush title="Theme" actions={<Segmented label="Theme" {...bind('theme')} choices={THEMES} />} />
      <DiagnosticsCard />
    </>
  );
}
