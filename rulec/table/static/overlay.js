import { follow } from "./live.js";

follow("/overlay/view");
