import type { ReactElement } from 'react';
import { Swatch } from './Forecaster.tsx';
import { useMarkers } from '../state/markers.ts';

/** A row's whole label. What sets it apart from others of its name goes to a second line sooner than be cut off. */
export function RowName({ row: { forecaster, label } }: { row: { forecaster: string; label: string } }): ReactElement {
  const markerOf = useMarkers();
  const variant = label.startsWith(`${forecaster} (`) ? label.slice(forecaster.length + 1) : null;
  return (
    <span className="row-name">
      <Swatch marker={markerOf(forecaster)} />
      <span>
        {variant ? `${forecaster} ` : label}
        {variant && <span className="variant">{variant}</span>}
      </span>
    </span>
  );
}
