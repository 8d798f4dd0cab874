import { useInput, type Key } from 'ink';
import { useCallback, useLayoutEffect, useRef } from 'react';

type Handler = (input: string, key: Key) => void;

/** Ink swaps handlers some time after it draws, so a quick key would be judged by the previous screen. */
export function useKeys(handler: Handler): void {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  useInput(useCallback<Handler>((input, key) => latest.current(input, key), []));
}
