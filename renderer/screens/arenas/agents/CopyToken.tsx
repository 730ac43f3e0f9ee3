import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { TOKEN_VARIABLE } from '../../../../shared/contract/agent-api.ts';
import { Button } from '../../../components/Button.tsx';
import { useWorkspace } from '../../../state/api.ts';
import { copyText } from '../../../state/host.ts';
import { toast, toastError } from '../../../state/toasts.ts';

function CopyButton({ what, text }: { what: string; text: string }): ReactElement {
  return (
    <Button icon={Copy} onPress={() => void copyText(text).then(() => toast(`Copied the ${what}.`), toastError)}>
      Copy {what}
    </Button>
  );
}

/** The token alone, and inside the settings that an MCP client takes. */
export function CopyToken({ token }: { token: string }): ReactElement {
  const args = ['mcp', '--workspace', useWorkspace()?.directory];
  const mcpServers = { reckoner: { command: 'reckoner', args, env: { [TOKEN_VARIABLE]: token } } };
  return (
    <>
      <CopyButton what="token" text={token} />
      <CopyButton what="MCP settings" text={JSON.stringify({ mcpServers }, null, 2)} />
    </>
  );
}
