import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { copyText } from '../state/host.ts';
import { toast, toastError } from '../state/toasts.ts';
import { Button } from './Button.tsx';

export function CopyButton({ what, text }: { what: string; text: string }): ReactElement {
  return (
    <Button icon={Copy} onPress={() => void copyText(text).then(() => toast(`Copied the ${what}.`), toastError)}>
      Copy {what}
    </Button>
  );
}
