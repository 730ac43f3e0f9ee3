import { Component, type ReactNode } from 'react';
import { Failed } from '../../components/States.tsx';

/** Keeps a fault in one screen from blanking the whole window. */
export class FaultBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Failed what="this screen" error={error} retry={() => this.setState({ error: null })} />
    ) : (
      this.props.children
    );
  }
}
