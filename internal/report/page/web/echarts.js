// The parts of Apache ECharts that the pages use. `make charts` bundles them as echarts.min.js.
import { BarChart, CustomChart, LineChart } from "echarts/charts";
import { DataZoomSliderComponent, GridComponent, MarkLineComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";

use([BarChart, CustomChart, LineChart, DataZoomSliderComponent, GridComponent, MarkLineComponent, TooltipComponent, SVGRenderer]);

export { init } from "echarts/core";
