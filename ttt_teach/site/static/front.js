// The front page's stepper. All its frames are in the page, so it needs no Python.

import { StepperView } from "../../web/stepper.js";
import { find, firstNews, keepOffline } from "./frame.js";

const example = firstNews();
const exampleStepper = new StepperView(example.header, () => {});
find("#view").replaceChildren(exampleStepper.root);
exampleStepper.receive(example.page);
exampleStepper.moveTo(0);
keepOffline();
