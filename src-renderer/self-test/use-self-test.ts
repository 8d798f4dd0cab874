import { useEffect, useState } from 'react';
import type { SelfTest, Step } from '../../src-main/contract/self-test/self-test.ts';
import { request, subscribe } from '../bridge.ts';
import { useOnce } from '../queries.ts';

interface Progress {
  /** Those that have come to an end. */
  steps: Step[];
  /** Missing while it runs, and when it could not be started. */
  test?: SelfTest;
  error?: string;
}

/** Runs the self-test for as long as the component is shown. */
export function useSelfTest(): Progress {
  const [steps, setSteps] = useState<Step[]>([]);
  useEffect(() => {
    const unsubscribe = subscribe('selfTestStep', (step) => setSteps((earlier) => [...earlier, step]));
    return () => {
      unsubscribe();
      void request('stopSelfTest');
    };
  }, []);
  const { value: test, error } = useOnce('runSelfTest');
  return { steps: test?.steps ?? steps, test, error };
}
