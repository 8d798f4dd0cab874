import { Fragment, type ReactElement } from 'react';

/** Text with a command in it. A browser would break a line after any hyphen, and so split a flag in two. */
export function WholeWords({ text }: { text: string }): ReactElement {
  return (
    <>
      {text.split(' ').map((word, index) => (
        <Fragment key={index}>
          {index > 0 && ' '}
          <span className="whole-word">{word}</span>
        </Fragment>
      ))}
    </>
  );
}
