import { ClipboardCopy, FileText, FlaskConical, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { countOf } from '../../../shared/model/format.ts';
import type { Theme } from '../../../shared/presentation/desktop.ts';
import { Button } from '../../components/Button.tsx';
import { Segmented } from '../../components/Fields.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { useWorkspace } from '../../state/api.ts';
import { run } from '../../state/commands.ts';
import { desktop } from '../../state/host.ts';
import { usePreferences } from '../../state/preferences.ts';
import { BackupCard } from './BackupCard.tsx';
import { LedgerCard } from './LedgerCard.tsx';

function DiagnosticsCard(): ReactElement {
  return (
    <Card
      title="Diagnostics"
      actions={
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
      }
    >
      <p className="muted text-block">
        For a bug report: versions, counts, and where in Reckoner’s code the latest faults were. They hold no key,
        title, message or path, and nothing is sent anywhere.
      </p>
    </Card>
  );
}

export function WorkspaceSettings(): ReactElement {
  const workspace = useWorkspace();
  const theme = usePreferences((preferences) => preferences.theme);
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
            <Fact name="Holds">{`${countOf(workspace.events, 'event')} and ${countOf(workspace.forecasts, 'forecast')}, in ${countOf(workspace.entries, 'entry', 'entries')}`}</Fact>
            <Fact name="Public key">
              <code>{workspace.author}</code>
            </Fact>
          </Facts>
        )}
      </Card>
      <LedgerCard />
      {!workspace?.isBundle && <BackupCard />}
      <Card
        flush
        title="Theme"
        actions={
          <Segmented<Theme>
            label="Theme"
            value={theme}
            onChange={(chosen) => usePreferences.setState({ theme: chosen })}
            choices={[
              ['system', 'System'],
              ['light', 'Light'],
              ['dark', 'Dark'],
            ]}
          />
        }
      />
      <DiagnosticsCard />
    </>
  );
}
