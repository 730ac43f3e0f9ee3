import { useQuery } from '@tanstack/react-query';
import { useWorkspace } from '../../../state/api.ts';
import { desktop } from '../../../state/host.ts';

/** The words that serve this workspace over MCP on stdio. Undefined where no command has a lasting path. */
export function useMcpCommand(): string[] | undefined {
  const directory = useWorkspace()?.directory;
  const { data } = useQuery({ queryKey: ['commandLine'], queryFn: () => desktop?.commandLine() ?? ['reckoner'] });
  return data && directory ? [...data, 'mcp', '--workspace', directory] : undefined;
}
