import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { toCsv } from '../../shared/presentation/csv.ts';
import { ActionMenu } from '../components/Menus.tsx';
import { useWorkspace } from '../state/api.ts';
import { saveFile } from '../state/host.ts';
import { toastError } from '../state/toasts.ts';
import type { Figure } from './figure.ts';

/** `notes` follow the figure's own. */
export function SaveFigure({ figure, notes = [] }: { figure: Figure; notes?: string[] }): ReactElement {
  const title = useWorkspace()?.simulated ? `Simulated: ${figure.title}` : figure.title;
  const name = title.slice(0, 80);
  const saveImage = (format: 'png' | 'svg') => (): void => {
    import('./image.ts')
      .then(({ renderImage }) => renderImage(figure, { title, notes: [...(figure.notes ?? []), ...notes] }, format))
      .then((image) => saveFile(`${name}.${format}`, image), toastError);
  };
  const saveTable = (): void => saveFile(`${name}.csv`, new Blob([toCsv(figure.table())], { type: 'text/csv' }));
  return (
    <ActionMenu
      label="Save chart"
      icon={Download}
      actions={[
        ['Save as PNG', saveImage('png')],
        ['Save as SVG', saveImage('svg')],
        ['Save as CSV', saveTable],
      ]}
    />
  );
}
