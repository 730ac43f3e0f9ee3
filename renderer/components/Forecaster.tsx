import type { CSSProperties, ReactElement } from 'react';
import { type Marker, useMarkers } from '../charts/markers.ts';

export function Swatch({ marker }: { marker: Marker }): ReactElement {
  return (
    <span className={`swatch ${marker.shape}`} style={{ '--colour': marker.colour } as CSSProperties} aria-hidden />
  );
}

/** A forecaster's name, in the one colour that it has everywhere. */
export function Forecaster({ name, label = name }: { name: string; label?: string }): ReactElement {
  const markerOf = useMarkers();
  return (
    <span className="forecaster" title={label}>
      <Swatch marker={markerOf(name)} />
      <span className="clip">{label}</span>
    </span>
  );
}
