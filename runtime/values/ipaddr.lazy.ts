import ipaddr from "ipaddr.js";

export default () => ipaddr;
