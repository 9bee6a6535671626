// The reader's own picture: from a file that is chosen, dropped or pasted, or from the webcam.
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../ui/attempt';
import { readPicture, type OwnPicture } from './files';

const FRAME_MS = 40;

/** Outlives a visit to another view. */
let kept: { picture?: OwnPicture; chosen: boolean } = { chosen: false };

export function useOwnPicture() {
  const [state, setState] = useState(kept);
  const [problem, setProblem] = useState<string>();
  const [camera, setCamera] = useState<HTMLVideoElement>();
  /** Counts choices, so that a slow one cannot overtake a later one. */
  const choices = useRef(0);
  kept = state;

  function settle(nextCamera?: HTMLVideoElement) {
    choices.current++;
    setProblem(undefined);
    setCamera(nextCamera);
  }

  function openFile(file?: File) {
    if (!file) return;
    const choice = ++choices.current;
    readPicture(file).then(
      (picture) => {
        if (choice !== choices.current) return;
        settle();
        setState({ picture, chosen: true });
      },
      (error) => setProblem(messageOf(error)),
    );
  }

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const take = (event: Event, data: DataTransfer | null) => {
      if (!data?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type !== 'dragover') openFile(data.files[0]);
    };
    addEventListener('paste', (event) => take(event, event.clipboardData), { signal });
    addEventListener('dragover', (event) => take(event, event.dataTransfer), { signal });
    addEventListener('drop', (event) => take(event, event.dataTransfer), { signal });
    return () => listening.abort();
  }, []);

  useEffect(() => {
    if (!camera) return;
    let stream: MediaStream | undefined;
    let wanted = true;
    const release = () => stream?.getTracks().forEach((track) => track.stop());
    const film = async () => {
      camera.srcObject = stream = await navigator.mediaDevices.getUserMedia({ video: true });
      await camera.play();
      while (wanted && stream.active) {
        const bitmap = await createImageBitmap(camera);
        if (wanted) setState({ picture: { name: 'Webcam', bitmap }, chosen: true });
        await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
      }
    };
    film()
      .catch((error) => wanted && setProblem(`The webcam could not be used: ${messageOf(error)}`))
      .finally(() => {
        release();
        if (wanted) setCamera(undefined);
      });
    return () => {
      wanted = false;
      release();
    };
  }, [camera]);

  return {
    ...state,
    problem,
    filming: Boolean(camera),
    openFile,
    /** Stopping keeps the last frame. */
    toggleWebcam: () => settle(camera ? undefined : document.createElement('video')),
    setChosen(chosen: boolean) {
      settle();
      setState({ ...state, chosen });
    },
  };
}
