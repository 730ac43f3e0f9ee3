import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from '../../components/Button.tsx';
import { dismissToast, useToasts } from '../../state/toasts.ts';

export function Toasts(): ReactElement {
  const { toasts } = useToasts();
  return (
    <div className="toasts" role="log" aria-label="Messages" data-react-aria-top-layer>
      {toasts.map(({ id, tone, text }) => (
        <div key={id} className={`toast ${tone}`}>
          <p className="grow">{text}</p>
          <IconButton icon={X} label="Dismiss" onPress={() => dismissToast(id)} />
        </div>
      ))}
    </div>
  );
}
