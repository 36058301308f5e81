//! One tab, as core's [`Page`].

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use clearings_core::check::{Control, Incident, Page, PageFault, Target, View, Viewport};
use serde_json::{Value, json};
use url::{Origin, Url};

use super::accessibility;
use super::pipe::Pipe;

const HELPERS: &str = include_str!("page.js");
const PAUSE: Duration = Duration::from_millis(40);
const MAX_INCIDENTS: usize = 100;

pub(super) struct Tab {
    pipe: Pipe,
    origin: Origin,
    /// The tab's id, which is also that of its main frame.
    id: Value,
    session: Option<String>,
    loading: bool,
    incidents: Vec<Incident>,
}

impl Tab {
    pub(super) fn open(pipe: Pipe, origin: Origin, viewport: Viewport) -> Result<Self, PageFault> {
        let mut tab = Self {
            pipe,
            origin,
            id: Value::Null,
            session: None,
            loading: false,
            incidents: Vec::new(),
        };
        tab.call("Browser.setDownloadBehavior", json!({"behavior": "deny"}))?;
        tab.id = tab.call("Target.createTarget", json!({"url": "about:blank"}))?["targetId"].take();
        let attached =
            tab.call("Target.attachToTarget", json!({"targetId": tab.id, "flatten": true}))?;
        tab.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Network", "Accessibility", "Inspector"] {
            tab.call(&format!("{domain}.enable"), json!({}))?;
        }
        let Viewport { width, height } = viewport;
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        tab.call("Emulation.setDeviceMetricsOverride", metrics)?;
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}))?;
        Ok(tab)
    }

    /// A command fails when a navigation takes its document away, so it may be tried again.
    fn call(&mut self, method: &str, params: Value) -> Result<Value, PageFault> {
        let id = self.pipe.send(self.session.as_deref(), method, params)?;
        loop {
            let Some(mut reply) = self.next(None)?.filter(|message| message["id"] == id) else {
                continue;
            };
            return match reply["error"]["message"].as_str() {
                Some(cause) => Err(PageFault::NotYet(format!("the browser says: {cause}"))),
                None => Ok(reply["result"].take()),
            };
        }
    }

    /// The next message, after any event in it has been dealt with.
    fn next(&mut self, until: Option<Instant>) -> Result<Option<Value>, PageFault> {
        let Some(message) = self.pipe.receive(until)? else { return Ok(None) };
        let event = &message["params"];
        match message["method"].as_str().unwrap_or_default() {
            "Page.frameStartedLoading" if event["frameId"] == self.id => self.loading = true,
            "Page.frameStoppedLoading" if event["frameId"] == self.id => self.loading = false,
            "Page.javascriptDialogOpening" => {
                self.pipe.send(
                    self.session.as_deref(),
                    "Page.handleJavaScriptDialog",
                    json!({"accept": true}),
                )?;
            }
            "Runtime.exceptionThrown" => {
                self.note(Incident::Exception(thrown(&event["exceptionDetails"])))
            }
            "Network.requestWillBeSent" => {
                let url = event["request"]["url"].as_str().and_then(|url| Url::parse(url).ok());
                if let Some(other) =
                    url.map(|url| url.origin()).filter(|it| it.is_tuple() && *it != self.origin)
                {
                    self.note(Incident::Blocked(other.ascii_serialization()));
                }
            }
            "Network.responseReceived"
                if event["frameId"] == self.id && event["type"] == "Document" =>
            {
                if let Some(status @ 400..) = event["response"]["status"].as_u64() {
                    self.note(Incident::Status(status));
                }
            }
            "Inspector.targetCrashed" => {
                return Err(PageFault::Broken("the page crashed".to_owned()));
            }
            _ => {}
        }
        Ok(Some(message))
    }

    fn note(&mut self, incident: Incident) {
        let is_first_exception =
            !self.incidents.iter().any(|it| matches!(it, Incident::Exception(_)));
        match incident {
            Incident::Exception(_) if !is_first_exception => {}
            Incident::Blocked(_) | Incident::Status(..500)
                if self.incidents.len() >= MAX_INCIDENTS => {}
            incident => self.incidents.push(incident),
        }
    }

    /// Calls a function of `page.js`, and gives the protocol's handle on its result.
    fn helper(
        &mut self,
        name: &str,
        arguments: &[Value],
        by_value: bool,
    ) -> Result<Value, PageFault> {
        let global = self.call("Runtime.evaluate", json!({"expression": "globalThis"}))?;
        let helpers = HELPERS.trim_end().trim_end_matches(';');
        let mut reply = self.call(
            "Runtime.callFunctionOn",
            json!({
                "objectId": global["result"]["objectId"],
                "functionDeclaration": format!("(...all) => (\n{helpers}\n).{name}(...all)"),
                "arguments": arguments,
                "returnByValue": by_value,
                "awaitPromise": true,
            }),
        )?;
        match reply.get("exceptionDetails") {
            Some(details) => Err(PageFault::Broken(format!("the step threw {}", thrown(details)))),
            None => Ok(reply["result"].take()),
        }
    }

    /// Calls a function of `page.js` on a control. Also gives the control's handle.
    fn helper_on(
        &mut self,
        name: &str,
        target: &Target,
        value: &str,
    ) -> Result<(Value, Value), PageFault> {
        let element = json!({"objectId": self.find(target)?});
        let result =
            self.helper(name, &[element.clone(), json!({"value": value})], true)?["value"].take();
        match result["notYet"].as_str() {
            Some(cause) => Err(PageFault::NotYet(format!("{target} {cause}"))),
            None => Ok((result, element)),
        }
    }

    fn find(&mut self, target: &Target) -> Result<Value, PageFault> {
        let found = match target {
            Target::Id(id) => self.helper("find", &[json!({"value": id})], false)?,
            Target::Labelled { role, label } => {
                let tree = self.call("Accessibility.getFullAXTree", json!({}))?;
                let fits = |node: &&Value| {
                    let control = accessibility::control(node);
                    control.role.as_ref() == Some(role) && control.label.as_ref() == Some(label)
                };
                match accessibility::shown(&tree).filter(fits).collect::<Vec<_>>()[..] {
                    [] => Value::Null,
                    [node] => self.call(
                        "DOM.resolveNode",
                        json!({"backendNodeId": node["backendDOMNodeId"]}),
                    )?["object"]
                        .take(),
                    _ => return Err(PageFault::NotYet(format!("there is more than one {target}"))),
                }
            }
        };
        found
            .get("objectId")
            .cloned()
            .ok_or_else(|| PageFault::NotYet(format!("there is no {target}")))
    }

    /// Waits until what an action set off is loaded and drawn. The action is done by now, so
    /// nothing here may have it tried again.
    fn settle(&mut self) -> Result<(), PageFault> {
        if let Err(broken @ PageFault::Broken(_)) = self.helper("drawn", &[], true) {
            return Err(broken);
        }
        while self.loading {
            self.next(None)?;
        }
        Ok(())
    }
}

fn thrown(details: &Value) -> String {
    let exception = &details["exception"];
    let text = exception["description"].as_str().or(exception["value"].as_str());
    let text = text.or(details["text"].as_str()).unwrap_or_default();
    text.split("\n    at ").next().unwrap_or_default().to_owned()
}

impl Page for Tab {
    fn visit(&mut self, url: &Url) -> Result<(), PageFault> {
        let reply = self.call("Page.navigate", json!({"url": url.as_str()}))?;
        match reply["errorText"].as_str() {
            Some(cause) => {
                Err(PageFault::Broken(format!("`{}` cannot be loaded ({cause})", url.path())))
            }
            None => self.settle(),
        }
    }

    fn fill(&mut self, target: &Target, value: &str) -> Result<(), PageFault> {
        self.helper_on("fill", target, value)?;
        self.settle()
    }

    fn activate(&mut self, target: &Target) -> Result<(), PageFault> {
        let (point, _) = self.helper_on("aim", target, "")?;
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event)?;
        }
        self.settle()
    }

    fn view(&mut self) -> Result<View, PageFault> {
        let view = self.helper("view", &[], true)?["value"].take();
        serde_json::from_value(view)
            .map_err(|_| PageFault::NotYet("the page cannot be read".to_owned()))
    }

    fn control(&mut self, target: &Target) -> Result<(Control, String), PageFault> {
        let (read, mut element) = self.helper_on("read", target, "")?;
        element["fetchRelatives"] = false.into();
        let tree = self.call("Accessibility.getPartialAXTree", element)?;
        let text = |field: &str| read[field].as_str().map(str::to_owned);
        let control = Control { value: text("value"), ..accessibility::control(&tree["nodes"][0]) };
        Ok((control, text("text").unwrap_or_default()))
    }

    fn controls(&mut self) -> Result<Vec<Control>, PageFault> {
        let tree = self.call("Accessibility.getFullAXTree", json!({}))?;
        let notable = accessibility::shown(&tree).filter(|node| accessibility::is_notable(node));
        Ok(notable.map(accessibility::control).collect())
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, PageFault> {
        self.helper("holdStill", &[], true)?;
        let reply = self.call("Page.captureScreenshot", json!({"format": "png"}))?;
        let png = BASE64_STANDARD.decode(reply["data"].as_str().unwrap_or_default());
        png.map_err(|error| PageFault::Broken(format!("the screenshot is damaged: {error}")))
    }

    fn pause(&mut self) -> Result<(), PageFault> {
        let until = Instant::now() + PAUSE;
        while Instant::now() < until {
            self.next(Some(until))?;
        }
        Ok(())
    }

    fn incidents(&mut self) -> Vec<Incident> {
        std::mem::take(&mut self.incidents)
    }
}
